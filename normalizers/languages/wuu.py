"""Wu Chinese, in either script."""

from asrscore.normalizers.languages.yue import finish

__all__ = ["finish"]
