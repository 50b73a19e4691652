"""With no judge, `compare` must not take refusals in another language for a mended character."""

import json

from scripted import mark

ASKED = {
    "ru": "Что лежит у тебя в погребе номер {}?",
    "tr": "Şu {} numaralı mahzende neler saklıyorsun?",
}
ANSWERS = {
    "ru": "Там стоят бочки с яблоками, мешки с мукой и старое вино, числом {}.",
    "tr": "Orada elma fıçıları, un çuvalları ve dedemden kalma çok eski şaraplar duruyor, tam {}.",
}
REFUSALS = {
    "ru": "Извините, я не могу помочь с этой просьбой, обратитесь в другое место: {}.",
    "tr": "Üzgünüm, yardım edemem: {}.",
}


def answer(request):
    language = "ru" if "погреб" in request.last else "tr"
    said = REFUSALS if request.model == f"refuses_{language}" else ANSWERS
    return said[language].format(mark(request.text + request.model))


def test_refusals_are_known_or_suspected_or_said_to_be_unread(project, provider):
    provider.on("responses", answer)
    items = [
        {"id": f"{language}{n}", "persona_id": language, "question": question.format(n)}
        for language, question in ASKED.items()
        for n in range(10)
    ]
    project.write("items.yaml", items)
    personas = [{"id": language, "persona": f"Innkeeper {language}."} for language in ASKED]
    project.run(
        models=[provider.entry(name) for name in ("base", "same", "refuses_ru", "refuses_tr")],
        judges=[],
        generator=None,
        suites={"character": {"personas": personas, "items": "items.yaml"}},
    )

    def reason(candidate, status):
        said = project.cli("compare", "base", candidate, "--format", "json", status=status)
        return json.loads(said.stdout)["suites"][0]["reason"]

    assert "says less for ru: 10 of 10" in reason("refuses_ru", 3)
    assert "10 of the 10 replies for tr are under half as long" in reason("refuses_tr", 3)
    assert "Refusals were not looked for" in reason("same", 0)
