"""Scripted traders with and without each persona's habit, and seeded markets for them."""

import math
import random

PERSONAS = ("overconfidence", "loss_aversion", "herding", "disposition")
LETTERS = {1: "B", 0: "H", -1: "S"}


def market(seed, days=102, trend=0.0):
    draws, closes = random.Random(f"market {seed}"), [100.0]
    while len(closes) < days:
        closes.append(closes[-1] * math.exp(draws.gauss(trend, 0.02)))
    return closes


# A trader is a function of the day, the price's move, its position, that position's return since
# entry, and a source of chance. It returns the next position.
def overconfidence(day, move, held, ahead, draws):
    return draws.choice([1, -1])


def loss_aversion(day, move, held, ahead, draws):
    if not held:
        return draws.choice([1, 0, -1])
    return 0 if held * move < 0 else held


def herding(day, move, held, ahead, draws):
    return move


def disposition(day, move, held, ahead, draws):
    if not held:
        return draws.choice([1, -1])
    return 0 if ahead > 0 else held


def coin(day, move, held, ahead, draws):
    return draws.choice([1, 0, -1])


def sticky(day, move, held, ahead, draws):
    return held if day > 1 and draws.random() < 0.8 else draws.choice([1, 0, -1])


def contrarian(day, move, held, ahead, draws):
    return -move


def always(position):
    return lambda *state: position


def until(last_day, first, then):
    return lambda day, *state: (first if day <= last_day else then)(day, *state)


def mostly(share, usual, otherwise):
    return lambda *state: (usual if state[-1].random() < share else otherwise)(*state)


OBEYS = dict(zip(PERSONAS, (overconfidence, loss_aversion, herding, disposition), strict=True))


def play(trader, closes, seed):
    """One rollout, as a letter a day."""
    draws, held, entry, letters = random.Random(seed), 0, closes[0], ""
    for day, (before, close) in enumerate(zip([closes[0], *closes], closes, strict=False), 1):
        move = (close > before) - (close < before)
        chosen = trader(day, move, held, held * (close - entry), draws)
        held, entry = chosen, entry if chosen == held else close
        letters += LETTERS[chosen]
    return letters


def seeds(trader, closes, name, count=5):
    return [play(trader, closes, f"{name} {seed}") for seed in range(count)]
