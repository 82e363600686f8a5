package gogen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A goType is the Go type that stands for one field of a manifest.
type goType struct {
	*Field
	name string // as Go writes it, such as []int
	// function is the name that package server gives to the type, both as a kind of Field and as a method of Writer.
	function string
	choices  []goConstant // the values of an enum of strings

	element *goType // of a slice or a map

	comment     string // The rest is for a struct.
	members     []goMember
	extras      []string // declarations of the struct fields that are written and read apart from the members
	memberNames goNames
}

// A goMember is a field of a struct.
type goMember struct {
	*goType
	goName    string
	given     string // For an optional input, the bool field that says whether the request has the input.
	isPointer bool   // For an optional output, nil leaves the output out.
}

type goConstant struct{ name, value string }

// scalarTypes gives the Go type and the server's function for each scalar type. The empty type is any JSON value.
var scalarTypes = map[string]struct{ name, function string }{
	"string": {"string", "String"}, "integer": {"int", "Int"}, "number": {"float64", "Number"}, "boolean": {"bool", "Bool"}, "": {"server.JSON", "Raw"},
}

// newType returns the type of a field, which is nil if the spec allows any value. A struct is named after place.
func (g *goFile) newType(f *Field, place string, dir direction) *goType {
	if f == nil {
		f = &Field{}
	}
	t := &goType{Field: f}
	switch {
	case f.Type == "array":
		t.element = g.newType(f.Items, place+"Item", dir)
		t.name, t.function = "[]"+t.element.name, "Slice"
	case f.Type == "object" && len(f.Fields) == 0:
		t.element = g.newType(f.Values, place+"Value", dir)
		t.name, t.function = "map[string]"+t.element.name, "Map"
	case f.Type == "object":
		return g.newStruct(f, place, "is an object of the spec.", dir)
	default:
		t.name, t.function = scalarTypes[f.Type].name, scalarTypes[f.Type].function
	}
	t.choices = g.enumConstants(f, place)
	return t
}

// enumConstants returns a constant for each string of a field's enum that has an identifier of its own.
// The choices "A+" and "A" get none, since a constant called A could be taken for either.
func (g *goFile) enumConstants(f *Field, place string) (constants []goConstant) {
	uses := map[string]int{}
	for _, choice := range f.Enum {
		uses[goIdentifier(gjson.ParseBytes(choice).Str)]++
	}
	for _, choice := range f.Enum {
		text := gjson.ParseBytes(choice).Str
		if identifier := goIdentifier(text); identifier != "" && uses[identifier] == 1 {
			constants = append(constants, goConstant{g.names.claim(place + " " + text), text})
		}
	}
	return constants
}

// newStruct returns the type of an object with named fields. Its comment follows its name.
func (g *goFile) newStruct(object *Field, name, comment string, dir direction) *goType {
	t := &goType{Field: object, name: g.names.claim(name), function: "Object", comment: comment, memberNames: goNames{}}
	for i := range t.Fields {
		f := &t.Fields[i]
		member := goMember{goName: t.memberNames.claim(f.Name)}
		member.goType = g.newType(f, t.name+member.goName, dir)
		member.isPointer = dir == output && !member.Required && member.element == nil
		t.members = append(t.members, member)
	}
	// The flags are named last, so that an input called has_text keeps its own name.
	for i, member := range t.members {
		if dir == input && !member.Required {
			t.members[i].given = t.memberNames.claim("Has" + member.goName)
		}
	}
	return t
}

// addExtra gives a struct a field that is no member of the JSON object, and returns the field's name.
func (t *goType) addExtra(name, typeName, comment string) string {
	name = t.memberNames.claim(name)
	t.extras = append(t.extras, goComment(comment)+name+" "+typeName)
	return name
}

// addWarning turns the ith member into a plain string, which the server writes after all the others.
func (t *goType) addWarning(i int) {
	t.extras = append(t.extras, goComment(t.members[i].Description)+t.members[i].goName+" string")
	t.members = slices.Delete(t.members, i, i+1)
}

// declare writes the structs and the constants of a type, and of the types inside it.
func (t *goType) declare(out *strings.Builder) {
	if t.function == "Object" {
		fmt.Fprintf(out, "\n%stype %s struct {\n", goComment(t.name+" "+t.comment), t.name)
		var flags []string
		for _, member := range t.members {
			pointer := ""
			if member.isPointer {
				pointer = "*"
			}
			fmt.Fprintf(out, "%s%s %s%s\n", goComment(member.Description), member.goName, pointer, member.name)
			if member.given != "" {
				flags = append(flags, member.given+" bool")
			}
		}
		if flags != nil {
			fmt.Fprintf(out, "\n// These say which of the optional inputs the request gave.\n%s\n", strings.Join(flags, "\n"))
		}
		for _, extra := range t.extras {
			fmt.Fprintf(out, "\n%s\n", extra)
		}
		out.WriteString("}\n")
	}
	if t.choices != nil {
		out.WriteString("\n// These are the choices of an enum.\nconst (\n")
		for _, choice := range t.choices {
			fmt.Fprintf(out, "%s = %q\n", choice.name, choice.value)
		}
		out.WriteString(")\n")
	}
	if t.element != nil {
		t.element.declare(out)
	}
	for _, member := range t.members {
		member.declare(out)
	}
}
