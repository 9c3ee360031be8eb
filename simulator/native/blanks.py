"""A first value for a variable whose type only a later assignment shows. It is never read."""

from typing import Any

from numba.core import types
from numba.extending import intrinsic, lower_cast, models, register_model


class Blank(types.Type):
    def __init__(self) -> None:
        super().__init__("blank")

    def unify(self, typing: Any, other: Any) -> Any:
        return types.unliteral(other)


register_model(Blank)(models.OpaqueModel)


@lower_cast(Blank, types.Optional)
@lower_cast(Blank, types.Any)
def _zeros(context: Any, builder: Any, actual: Any, wanted: Any, value: Any) -> Any:
    return context.get_constant_null(wanted)


@intrinsic
def blank(typing: Any) -> Any:
    return Blank()(), lambda context, *_: context.get_dummy_value()
