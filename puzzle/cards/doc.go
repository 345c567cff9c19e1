// Package cards holds the rules of a card table: what is in the deck, and who is dealt which card.
//
// A deck of 54 or 52 is playing cards; any other number is the items 1..N. A fresh deck is, from the top, spades,
// hearts, diamonds and clubs, each from 2 to ace, then the small and the big joker. Several decks lie one on another.
//
// A shuffle is an [Order]. A [Deck] takes one and deals: the kitty is the bottom cards, the rest go round the players
// one at a time from the top, and what is left is the stock.
//
// A [Spec] may instead list its own cards, with uneven copies, and deal the top of the deck in groups of any sizes.
package cards
