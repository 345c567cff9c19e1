package row

import (
	"bytes"
	"encoding/json"
)

// An Opt is a value that may be null, which the zero Opt is.
type Opt[T any] struct {
	V  T
	OK bool
}

// Some returns the Opt that holds v.
func Some[T any](v T) Opt[T] { return Opt[T]{v, true} }

// MarshalJSON writes the value, or null.
func (o Opt[T]) MarshalJSON() ([]byte, error) {
	if !o.OK {
		return []byte("null"), nil
	}
	return unescaped(o.V)
}

// UnmarshalJSON reads a value, or null.
func (o *Opt[T]) UnmarshalJSON(data []byte) error {
	*o = Opt[T]{OK: string(data) != "null"}
	return json.Unmarshal(data, &o.V)
}

// JSON is text in a table and the value that it spells in a JSON document. Empty is null.
type JSON string

// MarshalJSON writes the text as it is.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON keeps the value's text, without spaces.
func (j *JSON) UnmarshalJSON(data []byte) error {
	text, err := unescaped(json.RawMessage(data))
	if *j = JSON(text); *j == "null" {
		*j = ""
	}
	return err
}

// unescaped leaves the > of a solution as it is. The outer encoder still escapes it where it is set to.
func unescaped(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
