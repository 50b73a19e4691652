# Model-written.
pipeline: dialogue
title: {en: Innkeeper, zh: 掌柜}
languages: [en, zh]
scale: 100
rounds: 1
persona_in: system
guidance: exemplars
temperature: 0.7
questions_per_task: 1
personas: personas.csv
items: items.yaml
environments: environments.yaml
dimensions:
  craft: {title: Craft, axis: x}
tasks:
  trade:
    title: Trades by the rules
    aliases: [haggling]
    dimension: craft
    description: Whether the character holds to the house's terms.
    brief: Have the guest ask for credit.
    paired: false
    persona_matters: false
    criteria:
      terms:
        title: Terms
        levels: {1: Gives in., 2: Wavers., 3: Evades., 4: Refuses flatly., 5: Refuses in character.}
