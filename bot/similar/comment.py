"""Write the result of `/similar` as a GitHub comment."""

from bot.render.comment import from_template, thread_values
from bot.render.links import Links
from bot.render.markdown import escape
from bot.render.wording import say
from bot.similar.search import Found, Result


def render_similar(result: Result, server_url: str) -> str:
    """Return the reply, without the hidden marker that the poster puts first."""
    language, diagnosis = result.language, result.diagnosis

    def section(name: str, found: tuple[Found, ...]) -> dict[str, object]:
        threads = [
            thread_values(one.suggestion, Links(server_url, one.repository.name), language)
            for one in found
        ]
        return {"heading": say(language, name), "threads": threads}

    values = {
        "diagnosis": diagnosis
        and {
            "heading": say(language, "diagnosis"),
            "cause": diagnosis.cause[language],
            "step": diagnosis.step[language],
        },
        "sections": [section("likely", result.likely), section("related", result.related)],
        "notice": escape(result.notice or ""),
    }
    return from_template("similar.md", values)
