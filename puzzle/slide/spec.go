package slide

// A Spec states a sliding puzzle's rules in the words of a recipe. The zero value of a field is its default.
// Cells count from 1 here, as they do in the notation.
type Spec struct {
	Size    string   `json:"size,omitempty"`    // rows x columns, such as "4x4"
	Blanks  int      `json:"blanks,omitempty"`  // with Size, the blanks that end the goal; 1 by default
	Goal    []string `json:"goal,omitempty"`    // boards of which any one wins, or names: see OpenGoal
	Wrap    bool     `json:"wrap,omitempty"`    // opposite edges are neighbours
	Edges   [][2]int `json:"edges,omitempty"`   // the only neighbours, in place of the grid's
	Pockets int      `json:"pockets,omitempty"` // cells off the board, each next to the whole rim
	Move    string   `json:"move,omitempty"`    // "step", "push" or "glide"
	Costs   []int    `json:"costs,omitempty"`   // a move's cost by distance; the last serves for longer ones
	Locks   [][2]int `json:"locks,omitempty"`   // a cell, and the opening moves that may not touch or cross it
}
