"""What a call may raise, besides TypeError and ValueError."""


class ShapeError(ValueError):
    """The operands' shapes do not fit each other."""


class DeviceError(ValueError):
    """An operand is not on the call's device, or is out of the library's reach."""


class LayoutError(ValueError):
    """An operand's strides cannot be expressed through the C API."""


class ShoalError(RuntimeError):
    """The C library could not be loaded, or it refused a call."""


class LinAlgError(ValueError):
    """With check=True: a matrix is singular, or is not positive definite."""
