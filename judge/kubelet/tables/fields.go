package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
)

// config is the Go source of a release's KubeletConfiguration.
type config struct {
	declared map[string]ast.Expr
	fields   map[string]string
}

// fieldsOf gives the type of each field by its dotted path. A * marks one whose zero is not taken for absent.
func fieldsOf(release string) (map[string]string, error) {
	c := config{declared: map[string]ast.Expr{}, fields: map[string]string{}}
	if err := c.read("k8s.io/kubelet@v0."+release, "config/v1beta1/types.go"); err != nil {
		return nil, err
	}
	if err := c.read("k8s.io/component-base@v0."+release, "logs/api/v1/types.go"); err != nil {
		return nil, err
	}
	c.typeOf("", c.declared["KubeletConfiguration"])
	return c.fields, nil
}

func (c config) read(module, name string) error {
	folder, err := download(module)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			c.declared[spec.Name.Name] = spec.Type
		}
	}
	return nil
}

// typeOf adds the fields of an object, below a prefix. Those of a list's items are left out.
func (c config) typeOf(prefix string, expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return "*" + c.typeOf(prefix, e.X)
	case *ast.ArrayType:
		return "[]" + c.itemType(e.Elt)
	case *ast.MapType:
		return "map:" + c.itemType(e.Value)
	case *ast.StructType:
		c.addFields(prefix, e)
		return "object"
	}
	name := strings.TrimPrefix(types.ExprString(expression), "logsapi.")
	switch _, isForeign := expression.(*ast.SelectorExpr); {
	case name == "metav1.Duration":
		return "duration"
	case name == "TimeOrMetaDuration": // it decodes itself
		return "any"
	case c.declared[name] != nil:
		return c.typeOf(prefix, c.declared[name])
	case isForeign:
		return "any"
	}
	return name
}

func (c config) itemType(expression ast.Expr) string {
	return config{declared: c.declared, fields: map[string]string{}}.typeOf("", expression)
}

func (c config) addFields(prefix string, object *ast.StructType) {
	for _, field := range object.Fields.List {
		if field.Tag == nil {
			continue
		}
		tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
		if name, _, _ := strings.Cut(tag.Get("json"), ","); name != "" && name != "-" {
			c.fields[prefix+name] = c.typeOf(prefix+name+".", field.Type)
		}
	}
}
