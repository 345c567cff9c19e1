package row

// Dropped counts the rows of a log of deals that were not tested.
type Dropped struct {
	Unreadable  int64 `json:"unreadable"`
	LoggedTwice int64 `json:"logged_twice"`
	SameBoard   int64 `json:"same_board"` // bridge boards that were played again at another table
}
