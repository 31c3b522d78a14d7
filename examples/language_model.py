"""A language model behind an OpenAI-style endpoint, named by LLM_URL and LLM_MODEL."""

import os

import httpx

from gin_env import View


class Player:
    def __init__(self) -> None:
        key = {"Authorization": f"Bearer {os.environ.get('LLM_KEY', 'none')}"}
        self.client = httpx.AsyncClient(base_url=os.environ["LLM_URL"], headers=key, timeout=None)

    async def choose(self, view: View) -> str | None:
        prompt = view.to_text()
        body = {"model": os.environ["LLM_MODEL"], "messages": [{"role": "user", "content": prompt}]}
        answer = (await self.client.post("chat/completions", json=body)).raise_for_status().json()
        return view.find_move(answer["choices"][0]["message"]["content"] or "")

    async def close(self) -> None:
        await self.client.aclose()
