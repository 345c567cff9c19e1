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
	}
	if err != nil || v.empty() {
		return err
	}
	return d.walkDocument(&v)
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
		if d.unity && v.bare {
			unpackUnityList(&v)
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
	unityFlags      = regexp.MustCompile(`^(0[01])+$`)
	flagsName       = regexp.MustCompile(`^_?[iI]s\p{Lu}|[fF]lags$`)
)

// unpackUnityList reads the hex in which Unity writes a list: of integers, four bytes each with the low one first, or of
// flags, a byte each. Eight digits that would be one large integer are a number as it stands.
func unpackUnityList(v *value) {
	data, err := hex.DecodeString(v.text)
	if err != nil || len(data) == 0 || v.named("name") || v.named("guid") {
		return
	}
	var items []value
	large := false
	for at := 0; at < len(data) && len(data)%4 == 0; at += 4 {
		n := int32(binary.LittleEndian.Uint32(data[at:]))
		items, large = append(items, value{line: v.line, text: strconv.Itoa(int(n)), bare: true}), large || n < -1<<15 || n >= 1<<15
	}
	if unityFlags.MatchString(v.text) && (items == nil || large || flagsName.MatchString(v.key)) {
		items, large = nil, false
		for _, flag := range data {
			items = append(items, value{line: v.line, text: strconv.FormatBool(flag == 1), bare: true})
		}
	}
	if items != nil && (!large || len(items) > 1) {
		v.kind, v.items, v.text = list, items, ""
	}
}
