package topology

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"sigs.k8s.io/yaml"

	"github.com/capa-annotator/capa-annotator/pkg/internal/parallel"
)

// rendered is a Go template's result.
type rendered struct {
	json []byte
	// unknown is a placeholder for what the result depends on and cannot be known.
	unknown string
}

// program is a parsed Go template.
type program struct {
	template *template.Template
	err      error
	// reads lists the variable paths that it mentions.
	reads []string
	// unrepeatable names a function in it whose result differs from run to run.
	unrepeatable string

	mu     sync.Mutex // guards budget
	budget budget
}

// programs caches by source, since every Cluster of a class runs the same ones.
var programs parallel.Memo[string, *program]

func render(source string, v *variables) (rendered, error) {
	p := programs.Get(source, compile)
	if p.err != nil {
		return rendered{}, p.err
	}
	unknown := ""
	for _, path := range p.reads {
		value, _, _ := v.lookup(path)
		unknown = cmp.Or(unknown, placeholderIn(value))
	}
	encoded, err := p.execute(v.copied())
	if errors.Is(err, errUnrepeatable) {
		unknown = "${" + p.unrepeatable + "}"
	}
	switch {
	case unknown == "":
		return rendered{json: encoded}, err
	case err == nil && bytes.Contains(encoded, []byte("${")):
		// The placeholder came through, so the values around it can be used.
		return rendered{json: encoded, unknown: unknown}, nil
	}
	return rendered{json: jsonString(unknown), unknown: unknown}, nil
}

func (p *program) execute(values object) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.budget = fullBudget
	var out limitedBuffer
	if err := p.template.Execute(&out, values); err != nil {
		return nil, err
	}
	encoded, err := yaml.YAMLToJSON(out.text)
	if err != nil {
		return nil, fmt.Errorf("the template's output is not YAML: %w", err)
	}
	return encoded, nil
}

func compile(source string) *program {
	p := &program{}
	p.template, p.err = template.New("patch").Funcs(p.budget.functions()).Parse(source)
	if p.err != nil {
		return p
	}
	step := template.Must(template.New("").Funcs(template.FuncMap{stepFunction: strings.ToLower}).Parse("{{" + stepFunction + "}}")).Root.Nodes[0]
	charge := func(body *parse.ListNode) { body.Nodes = append([]parse.Node{step}, body.Nodes...) }
	// Only the main template's fields start from the variables.
	walk(p.template.Root, p.note)
	for _, defined := range p.template.Templates() {
		walk(defined.Root, func(n parse.Node) {
			if body, ok := n.(*parse.ListNode); ok && body != nil {
				charge(body)
			} else if call, ok := n.(*parse.IdentifierNode); ok && isUnrepeatable(call.Ident) {
				p.unrepeatable = max(p.unrepeatable, call.Ident)
			}
		})
	}
	return p
}

func (p *program) note(n parse.Node) {
	switch n := n.(type) {
	case *parse.FieldNode:
		p.reads = append(p.reads, strings.Join(n.Ident, "."))
	case *parse.WithNode: // its body's fields start from its own
		for _, subject := range fieldsIn(n.Pipe) {
			for _, path := range fieldsIn(n.List) {
				p.reads = append(p.reads, subject+"."+path)
			}
		}
	case *parse.VariableNode:
		if n.Ident[0] == "$" {
			p.reads = append(p.reads, strings.Join(n.Ident[1:], "."))
		}
	}
}

func fieldsIn(root parse.Node) (paths []string) {
	const most = 50 // keeps the product of two lists small
	walk(root, func(n parse.Node) {
		if field, ok := n.(*parse.FieldNode); ok && len(paths) < most {
			paths = append(paths, strings.Join(field.Ident, "."))
		}
	})
	return paths
}

func walk(n parse.Node, visit func(parse.Node)) {
	visit(n)
	var children []parse.Node
	branch := func(b parse.BranchNode) { children = []parse.Node{b.Pipe, b.List, b.ElseList} }
	switch n := n.(type) {
	case *parse.ListNode:
		if n != nil {
			children = n.Nodes
		}
	case *parse.PipeNode:
		for i := 0; n != nil && i < len(n.Cmds); i++ {
			children = append(children, n.Cmds[i].Args...)
		}
	case *parse.ActionNode:
		children = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		children = []parse.Node{n.Pipe}
	case *parse.ChainNode:
		children = []parse.Node{n.Node}
	case *parse.IfNode:
		branch(n.BranchNode)
	case *parse.RangeNode:
		branch(n.BranchNode)
	case *parse.WithNode:
		branch(n.BranchNode)
	}
	for _, child := range children {
		walk(child, visit)
	}
}
