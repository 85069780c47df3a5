"""Each module here is one feature, with a function from `Event` to `Reply | None` for each event that it wants:

`session_start`, `user_prompt_submit`, `post_tool_use`, `stop` and `pre_compact`.
"""
