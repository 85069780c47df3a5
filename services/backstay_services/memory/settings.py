"""Settings of the memory service."""

from backstay.common.environment import Settings, setting

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class MemorySettings(Settings):
    """Memory."""

    llm_url: str = setting(
        "", "An OpenAI-compatible endpoint, for L1-L3 and `recall`, up to `/v1`.", variable="TDAI_LLM_BASE_URL"
    )
    llm_key: str = setting("", "That endpoint's key.", variable="TDAI_LLM_API_KEY")
    llm_model: str = setting("", "The model to ask there.", variable="TDAI_LLM_MODEL")
    llm_fallback: bool = setting(
        True,
        "Without that endpoint, use the one in Hermes's `config.yaml`, for conversations in Hermes.",
        variable="HERMES_TDAI_LLM_FALLBACK",
    )
    memory_model_timeout: float = setting(120.0, "Seconds that the model may take over one step of learning.")
    memory_learn_after: float = setting(120.0, "Seconds of quiet before facts are learned from what hooks captured.")
    memory_retry_after: float = setting(1.0, "Seconds before failed learning is retried; it doubles, up to an hour.")
    memory_embedder: str = setting(
        ENGLISH_MODEL, "The model that finds memories by meaning: a Hugging Face name, a folder, or `off`."
    )
    memory_max_vectors: int = setting(
        200_000, "Vectors kept in memory, at 1.5 kB each. Older entries are found by words."
    )
    memory_retention_days: float = setting(
        0.0, "Days after which messages and records of work are deleted; 0 keeps them."
    )
    memory_max_chars: int = setting(200_000, "Length of one message, entry or query.")
    memory_max_batch: int = setting(10_000, "Messages or entries in one call.")
