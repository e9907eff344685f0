// Package judge tests capa-annotator against upstream's own code. It is a module
// of its own, so that go install and make test need none of that code.
package judge
