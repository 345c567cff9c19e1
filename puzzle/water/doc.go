// Package water holds the rules of water sort and ball sort: boards, pours, the goal, the notation and identity.
//
// A level is written ABAB/BABA/-/-: each tube from the bottom up, one letter a unit, - for an empty tube, and :N after
// a tube whose capacity is not the level's. [Parse] reads one. A pour takes the top colour of a tube onto the same
// colour or into an empty tube; a [Spec] says how much of it moves, and when the level is finished.
//
// A ? before a letter hides that unit, and a tube's [Marks] follow it after colons: ?B?AAB:lock=1/BABA/-:only=A/-:2:in.
package water
