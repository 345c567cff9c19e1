package levelfile

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAML is the most bytes in a document, which the library holds whole at up to a hundred times its size.
const maxYAML = 4 << 20

var (
	documentStart = regexp.MustCompile(`^---(\s|$)`)
	unityDocument = regexp.MustCompile(`^--- !u!\d+`)
	yamlError     = regexp.MustCompile(`^yaml: line (\d+): (.*)`)
)

// readYAML reads one document at a time. It cuts them apart itself, to bound each and because Unity's tags hold only
// for the first document of a file that follows the standard.
func (f *file) readYAML(unity bool) error {
	f.Notes.Shape(map[bool]string{false: "YAML", true: "Unity YAML"}[unity])
	var text []byte
	for before := f.in.Line; ; {
		line, err := f.in.ReadLine()
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err != nil || documentStart.MatchString(line) {
			doc := yamlDocument{file: f, before: before, unity: unity}
			if walkErr := doc.walk(text); walkErr != nil || err != nil {
				return walkErr
			}
			text, before = text[:0], f.in.Line-1
		}
		if strings.HasPrefix(line, "%") || isFence(line) || unityDocument.MatchString(line) {
			line = ""
		}
		if text = append(append(text, line...), '\n'); len(text) > maxYAML {
			return f.in.Errorf(before+1, "this YAML document is past the limit of 4 MB; put --- between its levels, or save it as JSON")
		}
	}
}

type yamlDocument struct {
	*file
	before int // the lines of the file above it
	unity  bool
	budget int // how much more its aliases may add, counted in values and bytes
}

func (d *yamlDocument) walk(text []byte) error {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		line, fault := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if match := yamlError.FindStringSubmatch(err.Error()); match != nil {
			line, _ = strconv.Atoi(match[1]) // digits
			fault = match[2]
		}
		return d.in.Errorf(d.before+line, "this is not YAML: %s", fault)
	}
	if len(root.Content) == 0 {
		return nil
	}
	d.budget = 4*len(text) + 200_000
	v, err := d.value(root.Content[0], "", 0)
	if d.unity && len(v.items) == 1 { // under the name of its class
		v = v.items[0]
		d.unpackUnityLists(&v)
	}
	if err != nil || v.empty() {
		return err
	}
	return d.walkDocument(&v, record{})
}

func (d *yamlDocument) value(n *yaml.Node, key string, depth int) (value, error) {
	v := value{line: d.before + n.Line, key: key}
	if d.budget -= 1 + len(key) + len(n.Value); d.budget < 0 || depth > maxDepth {
		return v, d.in.Errorf(v.line, "this YAML nests past the limit of %d levels, or its aliases repeat it past four times its size; write the levels out", maxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return d.value(n.Alias, key, depth+1)
	case yaml.MappingNode:
		return d.object(v, n.Content, depth)
	case yaml.SequenceNode:
		v.kind = list
		for _, child := range n.Content {
			item, err := d.value(child, "", depth+1)
			if err != nil {
				return v, err
			}
			v.items = append(v.items, item)
		}
	default:
		if v.bare = n.Style == 0; n.Tag != "!!null" {
			v.text = n.Value
		}
	}
	return v, nil
}

// object gives v the members of a mapping, then those that a << merges into it.
func (d *yamlDocument) object(v value, pairs []*yaml.Node, depth int) (value, error) {
	v.kind = object
	var merged []value
	for pair := range slices.Chunk(pairs, 2) {
		key := pair[0].Value
		if d.unity && unityOwnField.MatchString(key) {
			continue
		} else if d.unity {
			key = unityDecoration.ReplaceAllString(key, "")
		}
		member, err := d.value(pair[1], key, depth+1)
		switch {
		case err != nil:
			return v, err
		case pair[0].Tag != "!!merge":
			v.items = append(v.items, member)
		case member.kind == object:
			merged = append(merged, member.items...)
		default:
			for _, each := range member.items {
				merged = append(merged, each.items...)
			}
		}
	}
	if len(merged) > 0 { // the first member of each name wins
		seen := map[string]bool{}
		v.items = slices.DeleteFunc(append(v.items, merged...), func(member value) bool {
			again := seen[member.key]
			seen[member.key] = true
			return again
		})
	}
	return v, nil
}

var (
	unityOwnField   = regexp.MustCompile(`^m_(\w*HideFlags|CorrespondingSourceObject|Prefab\w+|GameObject|Enabled|Script|EditorClassIdentifier)$`)
	unityDecoration = regexp.MustCompile(`^m_|^<|>k__BackingField$`)
)

// unpackUnityLists reads the hex in which Unity writes a list: of integers, four bytes each with the low one first, or
// of bytes or flags. The fields of one name have one type, so all of them together show which it is.
func (d *yamlDocument) unpackUnityLists(document *value) {
	byName := map[string][]*value{}
	var collect func(v *value)
	collect = func(v *value) {
		if v.kind == scalar && v.bare && d.keys().of(v.key).field != nameField {
			byName[v.key] = append(byName[v.key], v)
		}
		for i := range v.items {
			collect(&v.items[i])
		}
	}
	collect(document)
	for _, fields := range byName {
		size := unityItemSize(fields)
		for _, v := range fields {
			data, _ := hex.DecodeString(v.text) // unityItemSize has checked it
			if size == 0 || len(data) == 0 {
				continue
			}
			v.kind, v.text, v.packed = list, "", size == 4
			for item := range slices.Chunk(data, size) {
				n := int(int8(item[0]))
				if size == 4 {
					n = int(int32(binary.LittleEndian.Uint32(item)))
				}
				v.items = append(v.items, value{line: v.line, text: strconv.Itoa(n), bare: true})
			}
		}
	}
}

// unityItemSize returns the bytes in each item of some fields' lists, or 0 if the fields are numbers or texts.
func unityItemSize(fields []*value) int {
	size, numbers := 4, true
	for _, v := range fields {
		data, err := hex.DecodeString(v.text)
		if err != nil {
			return 0
		}
		n, _ := strconv.ParseInt(v.text, 10, 32)
		numbers = numbers && (v.text == "" || strconv.FormatInt(n, 10) == v.text)
		for item := range slices.Chunk(data, 4) {
			// Four small bytes make a very large integer, as a colour's code does, but that has a large byte too.
			if len(item) < 4 || slices.Max(item) < 32 && item[2]|item[3] != 0 {
				size = 1
			}
		}
	}
	if numbers {
		return 0
	}
	return size
}
