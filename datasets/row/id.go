package row

import "encoding/hex"

// ParseID reads a level's id: 32 hex digits, in either case.
func ParseID(text string) (id [16]byte, ok bool) {
	if len(text) != hex.EncodedLen(len(id)) {
		return id, false
	}
	_, err := hex.Decode(id[:], []byte(text))
	return id, err == nil
}
