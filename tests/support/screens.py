"""The sizes that every screen must fit, and what finds its faults."""

from tilefish.engine.view import view_of

SIZES = [{"width": 390, "height": 720}, {"width": 844, "height": 390}, {"width": 1366, "height": 640}]
PHONE = {"viewport": SIZES[0], "has_touch": True, "is_mobile": True}
MISFITS = """(selectors) => {
  const isInside = ({ left, top, right, bottom, width }) =>
    width > 0 && left >= 0 && top >= 0 && right <= innerWidth + 0.5 && bottom <= innerHeight + 0.5;
  const isSeen = (element) => {
    const box = element.getBoundingClientRect();
    return isInside(box) && element.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 5));
  };
  const wide = [document.documentElement, ...document.querySelectorAll(".card, dialog .body, table, pre, .wide")];
  return [
    ...selectors.filter((selector) => {
      const all = [...document.querySelectorAll(selector)];
      return !all.length || !all.every(isSeen);
    }),
    ...wide.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => `${each.className} scrolls`),
  ];
}"""
SERIOUS_FAULTS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120))}`)"""


def assert_fits(page, selectors):
    for size in SIZES:
        page.set_viewport_size(size)
        assert page.evaluate(MISFITS, selectors) == [], size


def shown_pieces(within):
    """On the cells of the one board there, by their names, as a screen reader is told them."""
    labels = within.locator(".cell:has(.piece)").evaluate_all("all => all.map((cell) => cell.ariaLabel.split(', '))")
    return {label[0]: next(filter(lambda part: part.startswith(("White ", "Black ")), label[1:])) for label in labels}


def true_pieces(board):
    view = view_of(board)
    cells = {cell.name for cell in view.cells}
    return {
        each.place: f"{('White', 'Black')[each.side]} {each.name.split(', ')[0]}"
        for each in view.pieces
        if each.place in cells
    }
