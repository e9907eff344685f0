//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type program struct {
	name    string
	command []string
}

type cost struct {
	time, cpu time.Duration
	mib       float64
}

// trial is a program on an input. Its cost is the mean of its repeats.
type trial struct {
	program
	input   string
	repeats int
}

func (t trial) sample() (cost, error) {
	var sum cost
	for range t.repeats {
		c, err := t.run(t.input, io.Discard)
		if err != nil {
			return cost{}, err
		}
		sum = cost{time: sum.time + c.time, cpu: sum.cpu + c.cpu, mib: sum.mib + c.mib}
	}
	repeats := time.Duration(t.repeats)
	return cost{time: sum.time / repeats, cpu: sum.cpu / repeats, mib: sum.mib / float64(t.repeats)}, nil
}

// measure gives each trial's medians. The trials take turns, so that a machine
// whose speed drifts slows both sides of a ratio.
func measure(trials []trial, rounds int) ([]cost, error) {
	samples := make([][]cost, len(trials))
	for range rounds {
		for i, t := range trials {
			c, err := t.sample()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	medians := make([]cost, len(trials))
	for i, costs := range samples {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
		medians[i] = costs[rounds/2]
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.mib, b.mib) })
		medians[i].mib = costs[rounds/2].mib
	}
	return medians, nil
}

// run uses pipes on both ends, as a host does.
func (p program) run(input string, output io.Writer) (cost, error) {
	file, err := os.Open(input)
	if err != nil {
		return cost{}, err
	}
	defer func() { _ = file.Close() }()
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Stdin = bufio.NewReader(file)
	cmd.Stdout = output
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w", p.name, err)
	}
	c := cost{time: time.Since(start), mib: float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
	c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if runtime.GOOS == "darwin" { // which counts in bytes
		c.mib /= 1024
	}
	return c, nil
}

// countAnnotated shows that the function did its job on the input.
func countAnnotated(p program, input string) (int, error) {
	reader, writer := io.Pipe()
	go func() {
		_, err := p.run(input, writer)
		writer.CloseWithError(err)
	}()
	groups, lines := 0, bufio.NewScanner(reader)
	for lines.Scan() {
		if bytes.Contains(lines.Bytes(), []byte("capacity.cluster-autoscaler.kubernetes.io/cpu")) {
			groups++
		}
	}
	return groups, lines.Err()
}
