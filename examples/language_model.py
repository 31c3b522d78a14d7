"""A language model behind an OpenAI-style endpoint, named by LLM_URL, LLM_MODEL and LLM_KEY."""

import os

from openai import AsyncOpenAI

from gin_env import View

CUT_OFF = ("length", "model_length", "content_filter")


class Player:
    def __init__(self) -> None:
        url, key = os.environ["LLM_URL"], os.environ.get("LLM_KEY") or "none"
        # The client waits and tries again after a rate limit, a server error or a lost connection.
        self.client = AsyncOpenAI(base_url=url, api_key=key, max_retries=16)
        self.model = os.environ["LLM_MODEL"]

    async def choose(self, view: View) -> str | None:
        """The model's move, or None if it gives none. --on-illegal decides what happens then."""
        answer = await self.client.chat.completions.create(
            model=self.model, messages=[{"role": "user", "content": view.to_text()}]
        )
        if not answer.choices or answer.choices[0].finish_reason in CUT_OFF:
            return None
        content = answer.choices[0].message.content or ""
        if isinstance(content, list):  # Some services send parts, with the thoughts among them.
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        return view.find_move(content)

    async def close(self) -> None:
        await self.client.close()
