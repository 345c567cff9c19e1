package puzzlemill

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

var public = []string{".", "datasets/row", "datasets/plan", "puzzle", "puzzle/slide", "puzzle/water", "puzzle/cards", "generate", "solve", "analyze", "datasets", "reports"}

func TestExportedNamesAreFrozen(t *testing.T) {
	var facts []string
	for _, dir := range public {
		documented, examples := false, 0
		for _, path := range testfiles.Glob(dir, "*.go") {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasSuffix(path, "_test.go") {
				examples += strings.Count(string(testfiles.Read(t, path)), "// Output:")
				continue
			}
			documented = documented || file.Doc != nil
			ast.FileExports(file)
			for _, fact := range exports(file) {
				facts = append(facts, dir+": "+fact)
			}
		}
		if !documented || examples == 0 {
			t.Errorf("%s needs a package comment and a runnable example", dir)
		}
	}
	testfiles.Frozen(t, "go-names.txt", facts)
}

// exports describes the declarations of a file that has been cut down to its exports.
func exports(file *ast.File) (facts []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			receiver := typesOf(n.Recv)
			if receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
				facts = append(facts, fmt.Sprintf("func (%s) %s(%s) (%s)", receiver, n.Name, typesOf(n.Type.Params), typesOf(n.Type.Results)))
			}
			return false
		case *ast.ValueSpec:
			for _, name := range n.Names {
				facts = append(facts, "value "+name.Name)
			}
		case *ast.TypeSpec:
			structure, isStruct := n.Type.(*ast.StructType)
			if !isStruct {
				facts = append(facts, fmt.Sprintf("type %s %s", n.Name, types.ExprString(n.Type)))
				break
			}
			facts = append(facts, fmt.Sprintf("type %s struct", n.Name))
			for _, field := range structure.Fields.List {
				if len(field.Names) == 0 {
					facts = append(facts, fmt.Sprintf("type %s embeds %s", n.Name, types.ExprString(field.Type)))
				}
				for _, name := range field.Names {
					facts = append(facts, fmt.Sprintf("type %s field %s %s", n.Name, name, types.ExprString(field.Type)))
				}
			}
		}
		return true
	})
	return facts
}

func typesOf(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var list []string
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			list = append(list, types.ExprString(field.Type))
		}
	}
	return strings.Join(list, ", ")
}
