"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.conversation_module import ConversationModule
from asrscore.metrics.measures.conversation.measure import TimeConstrained


class Tcpwer(ConversationModule):
    """Time-constrained cpWER: a word counts as right only with the right speaker, at about the right time."""

    measure = TimeConstrained
