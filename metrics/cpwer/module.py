"""The evaluate module. It is apart from the measure, which works without importing evaluate."""

from asrscore.metrics.huggingface.modules.conversation_module import ConversationModule
from asrscore.metrics.measures.conversation.measure import MinimumPermutation


class Cpwer(ConversationModule):
    """Concatenated minimum-permutation WER: a word counts as right only if it went to the right speaker."""

    measure = MinimumPermutation
