package controllers

import "encoding/json"

// Memory keeps what Helm and kustomize gave for each input, since nearly all the time goes to them.
// A nil Memory keeps nothing. It is for one goroutine.
type Memory map[string]result

type result struct {
	stream []byte
	err    error
}

// once calls run, unless it has been called for an equal input.
func (m Memory) once(input any, run func() ([]byte, error)) ([]byte, error) {
	if m == nil {
		return run()
	}
	key, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	kept, known := m[string(key)]
	if !known {
		kept.stream, kept.err = run()
		m[string(key)] = kept
	}
	return kept.stream, kept.err
}
