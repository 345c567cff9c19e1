package puzzlemill

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/puzzlemill/puzzlemill/internal/testutil/testfiles"
)

// reachedTypes holds the project's named types that a program can come by, through any chain of exported names.
type reachedTypes struct {
	named   map[*types.Named]bool
	aliased map[types.Type]bool // by an exported alias
}

func loadReachedTypes(t *testing.T) reachedTypes {
	t.Helper()
	listing, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}", ".", "./reports", "./generate").Output()
	if err != nil {
		t.Fatal(err)
	}
	compiled := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "\t")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	r := reachedTypes{map[*types.Named]bool{}, map[types.Type]bool{}}
	for _, dir := range public {
		p, err := packages.Import(strings.TrimSuffix(module+dir, "/."))
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(p.Scope().Names(), func(name string) bool { return !token.IsExported(name) }) {
			object := p.Scope().Lookup(name)
			if typeName, ok := object.(*types.TypeName); ok && typeName.IsAlias() {
				r.aliased[types.Unalias(object.Type())] = true
			}
			r.visit(object.Type())
		}
	}
	return r
}

func (r reachedTypes) visit(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			r.visit(argument)
		}
		t = t.Origin()
		if p := t.Obj().Pkg(); p == nil || !strings.HasPrefix(p.Path()+"/", module) || r.named[t] {
			return
		}
		r.named[t] = true
		for _, member := range members(t) {
			r.visit(member.Type())
		}
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
			r.visit(t.Underlying())
		}
	case *types.Struct:
		for _, member := range members(t) {
			r.visit(member.Type())
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			r.visit(v.Type())
		}
	case *types.Map:
		r.visit(t.Key())
		r.visit(t.Elem())
	case interface{ Elem() types.Type }:
		r.visit(t.Elem())
	}
}

// members returns a type's exported fields and methods.
func members(t types.Type) (exported []types.Object) {
	if structure, ok := t.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			exported = append(exported, field)
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		exported = append(exported, method.Obj())
	}
	return slices.DeleteFunc(exported, func(o types.Object) bool { return !o.Exported() })
}

// spell writes a type without the names of its parameters, which may change.
func spell(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var words []string
		for v := range tuple.Variables() {
			words = append(words, spell(v.Type()))
		}
		return "(" + strings.Join(words, ", ") + ")"
	}
	return "func" + list(signature.Params()) + " " + list(signature.Results())
}

func TestEveryReachedFieldAndMethodIsFrozen(t *testing.T) {
	var facts []string
	for named := range loadReachedTypes(t).named {
		name := named.Obj().Pkg().Name() + "." + named.Obj().Name()
		for _, member := range members(named) {
			facts = append(facts, fmt.Sprintf("%s.%s %s", name, member.Name(), spell(member.Type())))
		}
		// A type with no exported field is a handle, and programs compare pointers to it.
		hasField := slices.ContainsFunc(members(named), func(o types.Object) bool { _, is := o.(*types.Var); return is })
		if _, isStruct := named.Underlying().(*types.Struct); types.Comparable(named) && (hasField || !isStruct) {
			facts = append(facts, name+" is comparable")
		}
	}
	testfiles.Frozen(t, "go-types.txt", facts)
}

// Each folder of testdata/released is a program written against one release. It is built as a module of its own.
func TestProgramsOfEarlierReleasesStillWork(t *testing.T) {
	for _, source := range testfiles.Glob("testdata/released", "*") {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
			t.Fatal(err)
		}
		path := strings.TrimSuffix(module, "/")
		requirements := strings.Replace(string(testfiles.Read(t, "go.mod")), path, "example.com/user", 1)
		testfiles.Write(t, dir, "go.mod", fmt.Sprintf("%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, path, testfiles.Path(t, ".")))
		testfiles.Write(t, dir, "go.sum", string(testfiles.Read(t, "go.sum")))
		program := exec.Command("go", "run", ".", testfiles.Path(t, "testdata/format1/parquet"))
		program.Dir, program.Env = dir, append(os.Environ(), "GOWORK=off")
		got, err := program.CombinedOutput()
		if want := testfiles.Read(t, source+"/output.txt"); err != nil || string(got) != string(want) {
			t.Errorf("%s: %v; it printed\n%s\nwant\n%s", source, err, got, want)
		}
	}
}

func TestEveryReachedTypeCanBeNamed(t *testing.T) {
	reached := loadReachedTypes(t)
	for named := range reached.named {
		if object := named.Obj(); !reached.aliased[named] && (!object.Exported() || strings.Contains(object.Pkg().Path(), "/internal/")) {
			t.Errorf("another module cannot name %v; export it, or give it an alias", named)
		}
	}
}
