"""Registers each routine as torch.ops.shoalblas.NAME.

The routines import this when they need it. Import it yourself before loading a saved graph that uses them.
"""

from ._operations import OPERATIONS
from ._register import register

for _operation in OPERATIONS.values():
    register(_operation)
