import { animate, counted, element, embedded, part } from "./dom.js";

/** @type {Record<string, string>} */
const suits = { s: "♠", h: "♥", d: "♦", c: "♣" };

/**
 * A stored deal. Cards are written as in the tables, with spaces between them.
 * @typedef {{ hands: string[], kitty: string, stock: number }} Deal
 */

/** @param {string} card */
function face(card) {
  const [, rank, suit] =
    /^([2-9TJQKA])([shdc])$/.exec(card) ?? (/^[BR]J$/.test(card) ? ["", "Jk", ""] : ["", card, ""]);
  const drawn = element("span", "card", rank === "T" ? "10" : rank);
  if (rank !== card) drawn.append(element("span", "suit", suits[suit] ?? "★"));
  drawn.classList.toggle("red", suit === "h" || suit === "d" || card === "RJ");
  drawn.title = card;
  return drawn;
}

/**
 * Makes a card table work. It shows the run's stored deals in turn, and never shuffles anything itself.
 * @param {HTMLElement} table
 */
export function setUpTable(table) {
  /** @type {{ seats: string[], deals: Deal[] }} */
  const { seats, deals } = embedded(table);
  const deck = part(table, ".deck");
  const status = part(table, ".status");
  const rows = seats.map((name) => {
    const seat = part(table, ".seats").appendChild(element("div", "seat"));
    seat.append(element("span", "name", name));
    return seat.appendChild(element("div", "hand"));
  });
  let current = 0;
  let shuffled = false;

  const cardsOf = (/** @type {string} */ text) => text.split(" ").filter(Boolean).map(face);

  /** Lays out the current deal and returns its cards in the order of dealing: round the hands, then the kitty. */
  function layOut() {
    const { hands, kitty, stock } = deals[current];
    const held = hands.map(cardsOf);
    const piles = [...held, cardsOf(kitty)];
    for (const [seat, row] of rows.entries()) row.replaceChildren(...(piles[seat] ?? []));
    deck.classList.toggle("spent", stock === 0);
    status.textContent = `Deal ${current + 1} of ${deals.length}${stock ? `, with ${counted(stock, "card")} left over` : ""}.`;
    const rounds = Math.max(...held.map((hand) => hand.length));
    table.style.setProperty("--cards", String(rounds));
    const dealt = Array.from({ length: rounds }, (_, round) => held.flatMap((hand) => hand[round] ?? []));
    return [...dealt.flat(), ...piles[held.length]];
  }

  part(table, '[data-action="shuffle"]').addEventListener("click", () => {
    if (!shuffled) current = (current + 1) % deals.length;
    shuffled = true;
    for (const row of rows) {
      row.style.minHeight = `${row.offsetHeight}px`;
      row.replaceChildren();
    }
    deck.classList.remove("spent");
    [...deck.children].forEach((back, i) => {
      const side = i % 2 ? 1 : -1;
      const apart = { transform: `translateX(${side * 20}px) rotate(${side * 9}deg)` };
      animate(back, [{ transform: "none" }, apart, { transform: "none" }], { duration: 280, iterations: 2 });
    });
    status.textContent = `Shuffled for deal ${current + 1} of ${deals.length}.`;
  });

  part(table, '[data-action="deal"]').addEventListener("click", () => {
    if (!shuffled) current = (current + 1) % deals.length;
    shuffled = false;
    const cards = layOut();
    const from = deck.getBoundingClientRect();
    const places = cards.map((card) => card.getBoundingClientRect());
    const pace = Math.min(120, 2400 / cards.length);
    cards.forEach((card, i) => {
      const onDeck = { translate: `${from.x - places[i].x}px ${from.y - places[i].y}px`, opacity: 0 };
      animate(card, [onDeck, { opacity: 1, offset: 0.1 }, {}], { duration: 320, delay: i * pace });
    });
  });

  layOut();
}
