package datasets

// FileOptions declare what a user's file of levels, deals or telemetry cannot show by itself.
type FileOptions struct {
	Encoding  string   // such as "gbk"; without it UTF-8, or what a byte-order mark says, or else Windows-1252
	SkipLines int      // to leave out at the start of each file
	Ignore    []string // the names of fields and columns to leave out
}
