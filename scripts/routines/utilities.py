"""The kernels that serve every routine."""

from .variants import utility

KERNELS = (
    *utility("utility/fill_pointers", "fill_pointers", threads=256),
    *utility("utility/clear_words", "clear_words", threads=256),
    *utility("utility/copy_batch", "copy_batch", threads=256),
    *utility("utility/scan_operand", "scan_operand", "sdczhb", threads=256),
    *utility("utility/set_matrices", "set_matrices", "sdcz", threads=256, resident=4),
    *utility("blas1/generate_rotations", "generate_rotations", threads=64),
    *utility("variable/compare", "compare_sizes", threads=256),
    *utility("variable/count", "count_pieces", threads=256, resident=6),
    *utility("variable/scatter", "scatter_pieces", threads=256, resident=4),
    *utility("blas3/split_k_reduce", "split_k_reduce", "sdczhbi", threads=256),
)
