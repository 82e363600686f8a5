package gogen

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// This file writes the calls of package server that decode a request and encode a response.

// readMembers returns a server.Field for each member of the struct in the named variable, one on each line.
func (t *goType) readMembers(variable string) string {
	var code strings.Builder
	for _, member := range t.members {
		code.WriteString(member.read(member.Name, variable+"."+member.goName, "&"))
		if member.Required {
			code.WriteString(".Required()")
		} else {
			fmt.Fprintf(&code, ".Given(&%s.%s)", variable, member.given)
		}
		code.WriteString(",\n")
	}
	return code.String()
}

// read returns the server.Field that stores a value in the variable. addressOf is "&", or "" if the variable is a pointer.
func (t *goType) read(name, variable, addressOf string) string {
	code := fmt.Sprintf("server.%s(%q, ", t.function, name)
	switch {
	case t.function == "Object":
		code += "\n" + t.readMembers(variable) + ")"
	case t.element != nil:
		code += fmt.Sprintf("%s%s, func(item *%s) server.Field {\nreturn %s\n})", addressOf, variable, t.element.name, t.element.read("", "item", ""))
	default:
		code += addressOf + variable + ")"
	}
	if t.Enum != nil {
		code += ".OneOf(" + goJSON(t.Enum...) + ")"
	}
	if t.Minimum != "" {
		code += ".Minimum(" + t.Minimum.String() + ")"
	}
	if t.Maximum != "" {
		code += ".Maximum(" + t.Maximum.String() + ")"
	}
	if t.MaxLength != nil {
		code += fmt.Sprintf(".MaxLength(%d)", *t.MaxLength)
	}
	if t.MaxItems != nil {
		code += fmt.Sprintf(".MaxItems(%d)", *t.MaxItems)
	}
	if t.Default != nil {
		code += ".Default(" + goJSON(t.Default) + ")"
	}
	return code
}

// goJSON returns JSON values as Go's string arguments.
func goJSON(values ...json.RawMessage) string {
	var arguments []string
	for _, value := range values {
		arguments = append(arguments, goString(string(value)))
	}
	return strings.Join(arguments, ", ")
}

// writeMembers returns the statements that write each member of the struct in the named variable.
func (g *goFile) writeMembers(t *goType, variable string) string {
	var code strings.Builder
	for _, member := range t.members {
		field := variable + "." + member.goName
		value := field
		if member.isPointer && member.function != "Object" {
			value = "*" + field
		}
		statement := g.write(member.goType, strconv.Quote(member.Name), value)
		if !member.Required {
			statement = fmt.Sprintf("if %s != nil {\n%s}\n", field, statement)
		}
		code.WriteString(statement)
	}
	return code.String()
}

// write returns the statement that writes a value. name and value are expressions of Go.
func (g *goFile) write(t *goType, name, value string) string {
	method, body := "List", ""
	switch {
	case t.function == "Slice":
		body = fmt.Sprintf("for _, item := range %s {\n%s}\n", value, g.write(t.element, `""`, "item"))
	case t.function == "Map":
		// The keys are sorted, since an answer must have the same bytes each time that it is written.
		g.imports = append(g.imports, "maps", "slices")
		method = "Object"
		body = fmt.Sprintf("for _, key := range slices.Sorted(maps.Keys(%s)) {\nitem := %[1]s[key]\n%s}\n", value, g.write(t.element, "key", "item"))
	case t.function == "Object":
		method, body = "Object", g.writeMembers(t, value)
	default:
		return fmt.Sprintf("w.%s(%s, %s)\n", t.function, name, value)
	}
	return fmt.Sprintf("w.%s(%s, func(w *server.Writer) {\n%s})\n", method, name, body)
}
