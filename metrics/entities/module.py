"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.measure_module import MeasureModule
from asrscore.metrics.measures.entities.measure import EntityErrors


class Entities(MeasureModule):
    """Errors on numbers and names, and the share of amounts that are exactly right."""

    measure = EntityErrors
