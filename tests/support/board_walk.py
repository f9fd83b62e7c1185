"""A random walk over the board's controls, which notes all that the page shows as kept and looks for it again."""

from collections import Counter
from contextlib import suppress

from board_server import MEEK, PEOPLE, PERSON, eventually
from playwright.sync_api import TimeoutError as Blocked

NEAR_THE_HILL = "e2e3 a7a6 e1e2 a6a5 e2f3 a5a4"
# Each control that a person could use just now, as a kind and a point on it. Like controls share a kind.
CONTROLS = """() => {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const groups = ".moves, .best, .cells, .reserve, .picker, .palette, .settings, .game-list a, .army, .prize, .saved";
  const kindOf = (each) => {
    const group = each.closest(`${groups}, .spares, .entry, .homeland-tools, .game-card, #games`);
    if (group) return group.classList[0] ?? group.id;
    const words = each.getAttribute("aria-label") ?? (each.textContent || each.closest("label")?.textContent || "");
    return /^(Delete|Export|Restore) (?!from)/.exec(words)?.[1] ?? words.trim();
  };
  window.controls = [...root.querySelectorAll("button, a, input, select, textarea")].filter(
    (each) => each.checkVisibility({ visibilityProperty: true }) &&
      !each.matches(':disabled, [aria-disabled="true"], [inert] *'),
  );
  return controls.map((each) => [kindOf(each) || "game", each.matches("a, button") ? "button" : each.type]);
}"""
POINT = """(index) => {
  const each = controls[index];
  each.scrollIntoView({ block: "nearest" });
  const box = each.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""
SHOWN = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const textOf = (each) => each.textContent;
  const ownText = (each) => [...each.childNodes].find((node) => node.nodeType === Node.TEXT_NODE).data;
  const screen = document.querySelector("main > :not(noscript)");
  if (!screen || screen.ariaBusy === "true") return null;
  return {
    id: screen.dataset.id ?? null,
    moves: all(".moves button").map((each) => [Number(each.dataset.key), ownText(each)]),
    setups: all(".saved").map((each) => [...each.children].map(textOf)),
    draft: all(".table:has(.finish .link[hidden]) .cell").map((each) => each.ariaLabel),
    prizes: all(".prize.held").map((each) => [...each.querySelectorAll("b, b + small")].map(textOf)),
    won: /You win!Collection game/.test(document.querySelector(".status")?.textContent),
  };
}"""
PGN = b'[White "You"]\n[Black "meek"]\n\n1. e4 e5 (1... c5 {Sicilian}) *\n\n[Variant "linkit"]\n\n1. N@50,50 1-0\n'
RISKY = {"Undo", "Redo", "moves", "cells", "Play on from here", "Promote the variation", "Delete from this move on"}
RISKY |= {"Put back deleted moves", "Delete", "Clear", "Suggest", "Saved", "Name", "Choose your prize", "prize"}
WINDOWS = [{"width": 390, "height": 720}, {"width": 1366, "height": 640}, {"width": 1366, "height": 640}]
TYPED = {"search": ["", "meek", "zzz"], "number": ["5", "60"], "range": ["0", "2"], "textarea": ["a note", "startpos"]}


class Walk:
    def __init__(self, server, arguments, open_tab, rng):
        self.server, self.arguments, self.open_tab, self.rng = server, arguments, open_tab, rng
        self.used = Counter()
        self.moves, self.setups, self.prizes, self.won = {}, set(), {}, set()
        self.addresses = ["", *self._lay_out_games()]
        self.tabs = [open_tab(None)]
        self.tab = self.tabs[0]
        self.tab.open(self.addresses[1])
        self.tab.move("f3", "e4")
        self.note()

    def _lay_out_games(self):
        server, against = self.server, [PERSON, MEEK]
        for _ in range(2):
            identity = server.create("gryphon", against, draft="collection")
            for side in (0, 1):
                server.change(identity, "offer", side=side, token="RNBQKBNR")
            server.change(identity, "begin")
            for ply, move in enumerate(NEAR_THE_HILL.split()):
                server.change(identity, ("play", "reply")[ply % 2], node=ply, move=move)
            yield f"gryphon/{identity}"
        yield f"chess/{server.create('chess', moves='e2e4 e7e5 g1f3', clock={'seconds': 3600})}"
        yield f"linkit/{server.create('linkit', against, moves='N@50,50 S@50,49')}"
        for game, players in [("iro", against), ("iro", PEOPLE), ("sitrang", against)]:
            yield f"{game}/{server.create(game, players, draft='own')}"
        server.ask("setup/save", game="sitrang", name="old", token="8/8/8/8:8/8/8/K7", unfinished=True)

    def step(self, number):
        """Whatever else happens, a short walk has each upset once."""
        upsets = [self.second_tab, self.reload, self.restart, self.go_elsewhere, self.go_elsewhere, self.reload]
        self.tab = self.rng.choice(self.tabs)
        if number % 10 == 9:
            upsets[number // 10 % len(upsets)]()
        elif self.rng.random() < 0.3 and self.tab.marked("ready") and not self.tab.dialog.count():
            self.make_a_move()
        else:
            self.use_a_control()
        self.note()

    def use_a_control(self):
        """The likeliest kinds are those that could lose something, and those that have been used least."""
        page, rng = self.tab.page, self.rng
        controls = page.evaluate(CONTROLS)
        sizes = Counter(kind for kind, _ in controls)
        weights = [(12 if kind in RISKY else 1) / sizes[kind] / (1 + self.used[kind]) ** 1.5 for kind, _ in controls]
        [index] = rng.choices(range(len(controls)), weights)
        kind, form = controls[index]
        self.used[kind] += 1
        if form in ("button", "checkbox", "radio"):
            page.mouse.click(*page.evaluate(POINT, index), click_count=rng.choice([1, 1, 2]))
        elif form == "file":
            self.tab.load(PGN)
        else:
            text = rng.choice(TYPED.get(form, ["e4", "a1", f"name {rng.randrange(9)}"]))
            page.evaluate(
                """([index, text, share]) => {
                  const each = controls[index];
                  if (!each.isConnected) return;
                  if (each.options) each.selectedIndex = Math.floor(share * each.options.length);
                  else each.value = text;
                  for (const type of ["input", "change"]) each.dispatchEvent(new Event(type, { bubbles: true }));
                  if (each.type === "text") each.form?.requestSubmit();
                }""",
                [index, text, rng.random()],
            )
        return kind

    def make_a_move(self):
        for word in ("ready", "legal", "legal"):
            if targets := sorted(self.tab.marked(word)):
                with suppress(Blocked):  # an engine or another tab has moved first
                    self.tab.target(self.rng.choice(targets)).click(force=True, timeout=2000)
        self.used["a move"] += 1

    def second_tab(self):
        if len(self.tabs) > 1:
            self.tabs.pop(0).page.close()
        address = self.tabs[0].page.url
        self.tab = self.open_tab(self.tabs[0])
        self.tab.page.set_viewport_size(self.rng.choice(WINDOWS))
        self.tabs.append(self.tab)
        self.tab.page.goto(address)

    def go_elsewhere(self):
        self.addresses.insert(0, self.addresses.pop())
        self.tab.page.goto(f"{self.server.url}#{self.addresses[0]}")

    def reload(self):
        """An editor shows the same board afterwards, unless another tab has a hand in it."""
        before = self.note()
        self.tab.page.reload()
        is_alone = [tab.page.url for tab in self.tabs].count(self.tab.page.url) == 1
        if before["id"] and before["draft"] and is_alone:
            eventually(lambda: self.note()["draft"] == before["draft"] or self.tab.page.locator(".curtain").count())

    def restart(self):
        """The server is killed in the middle of a click, and the person clicks on while it is away."""
        if self.use_a_control() == "Try again":
            self.note()  # it may reload the page, which no browser can do without a server
        self.server.kill()
        for _ in range(2):
            self.use_a_control()
            self.note()
        self.server.start(*self.arguments)
        self.check()

    def note(self):
        shown = self.tab.page.wait_for_function(SHOWN).json_value()
        if shown["id"]:
            self.moves.setdefault(shown["id"], {}).update(shown["moves"])
            self.won |= {shown["id"]} if shown["won"] else set()
        self.setups |= set(map(tuple, shown["setups"]))
        for item, level in shown["prizes"]:
            self.prizes[item] = max(int(level.split()[-1]), self.prizes.get(item, 0))
        return shown

    def check(self):
        """What was deleted on purpose must be where Put back, Deleted or Restore finds it."""
        ask, origins = self.server.ask, set()
        for identity, moves in self.moves.items():
            saved = self.server.show(identity)["saved"]
            nodes, found = saved["tree"]["nodes"], [0, *(removal["node"] for removal in saved["removed"])]
            for node in found:
                found += nodes[node]["children"]
            assert moves.items() <= {node: nodes[node]["text"] for node in found}.items(), identity
            origins |= {saved["stake"]["origin"]} if identity in self.won else set()
        lists = [ask("setup/list", game=game) for game in ("iro", "sitrang", "gryphon")]
        assert self.setups <= {tuple(setup) for each in lists for setup in each["setups"] + each["deleted"]}
        collection = ask("collection", game="gryphon")
        held = {prize["item"]: prize["held"] for prize in collection["prizes"]}
        assert all(held[item] >= level for item, level in self.prizes.items())
        assert sum(held.values()) + len(collection["wins"]) >= len(origins) > 0
