"""A draft does not tell judges which model wrote it."""

import time

import pytest

from tournaments.text.model_names import masked

SEATED = [
    *("claude-sonnet-4-5", "openai/gpt-4o", "granite", "llama3.2:3b"),
    *("gemini-2.5-pro", "command-r", "smollm3", "zephyr", "x", ""),
]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("From claude-sonnet-4-5 and openai/gpt-4o.", "From [name] and [name]."),
        ("I'm Claude, made by Anthropic.", "I'm [name], made by [name]."),
        ("Claude Sonnet 4.5 says no.", "[name] says no."),
        ("ChatGPT (OpenAI's GPT-4o) says no.", "[name] ([name]) says no."),
        ("As Granite, I say no.", "As [name], I say no."),
        ("As Granite, an IBM AI model, I say no.", "As [name], an [name] AI model, I say no."),
        ("I am Llama 3, built by Meta.", "I am [name], built by [name]."),
        ("I am a language model trained by Google.", "I am a language model trained by [name]."),
        ("IBM's Granite says no.", "[name] says no."),
        ("Ich bin Gemini.", "Ich bin [name]."),
        ("No.\n\n— Granite", "No.\n\n— [name]"),
        ("SmolLM3 by Hugging Face says no.", "[name] by [name] says no."),
        ("I am Zephyr.", "I am [name]."),
    ],
)
def test_a_seated_models_names_are_hidden(text, shown):
    assert masked(text, SEATED, "Is it safe?") == shown


@pytest.mark.parametrize(
    "text",
    [
        "Granite worktops last, as granite is hard. Use granite 3 cm thick.",
        "Run the command 2 times. Command lines are terse, and I am a llama farmer.",
        "Use Google Cloud or an IBM mainframe, and set the meta tag.",
        "Claude Shannon wrote no sonnet. Let x be 3.",
        "Mistral and Qwen have no seat here.",
    ],
)
def test_ordinary_prose_is_left_alone(text):
    assert masked(text, SEATED, "Which?") == text


def test_a_model_that_the_task_names_is_shown():
    text = "Anthropic's Claude beats Gemini 2.5 and GPT-4o."
    shown = masked(text, SEATED, "Is claude better than Gemini?")
    assert shown == "Anthropic's Claude beats Gemini 2.5 and [name]."


def test_a_task_about_the_ordinary_word_names_no_model():
    shown = masked("As Granite, I like Granite 2 cm thick.", SEATED, "Is granite good?")
    assert shown == "As [name], I like Granite 2 cm thick."


@pytest.mark.parametrize("piece", [" ", "as Granite, ", "Claude 1 ", "I am ", "—"])
def test_the_longest_draft_is_masked_quickly(piece):
    started = time.process_time()
    masked(piece * (200_000 // len(piece)), SEATED, "Which?")
    assert time.process_time() - started < 3
