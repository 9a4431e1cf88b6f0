package linsweep

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"time"
)

// LinearizationInfo can explain the result of a check. It speaks of one partition: an illegal one, or else an
// undecided one, or else the first. "Event N" is that partition's operation N, counting from 0.
type LinearizationInfo struct {
	spec       *specification
	partitions [][]Operation
	focus      int
	timeout    time.Duration
}

// Explain returns a short counterexample, or an order that explains the history, as text for a terminal and
// as one HTML page. It checks the partition again.
func (info LinearizationInfo) Explain() (text, page string) {
	name, partition := "history", []Operation(nil)
	if len(info.partitions) > 0 {
		partition = info.partitions[info.focus]
	}
	if len(info.partitions) > 1 {
		name = fmt.Sprintf("partition %d", info.focus)
	}
	return explain(info.spec, partition, name, info.timeout)
}

// Visualize writes the page. The model is the one that was checked, and is there to match Porcupine.
func Visualize[M AnyModel](_ M, info LinearizationInfo, output io.Writer) error {
	_, page := info.Explain()
	_, err := io.WriteString(output, page)
	return err
}

// VisualizePath writes the page to a file.
func VisualizePath[M AnyModel](_ M, info LinearizationInfo, path string) error {
	_, page := info.Explain()
	return os.WriteFile(path, []byte(page), 0o666)
}

// TestingT is the part of [testing.TB] that the assertions use.
type TestingT interface {
	Helper()
	Name() string
	Errorf(format string, arguments ...any)
}

// AssertOperations fails the test unless the history is shown to be linearizable within the timeout, and
// reports whether it was. A failure has the explanation, and the path of its page. Pages go in the folder
// $LINSWEEP_PAGES, or else in [os.TempDir].
func AssertOperations[M AnyModel](t TestingT, model M, history []Operation, timeout time.Duration) bool {
	t.Helper()
	result, info := CheckOperationsVerbose(model, history, timeout)
	return assertOk(t, result, info)
}

// AssertEvents is [AssertOperations] for a history of events.
func AssertEvents[M AnyModel](t TestingT, model M, history []Event, timeout time.Duration) bool {
	t.Helper()
	result, info := CheckEventsVerbose(model, history, timeout)
	return assertOk(t, result, info)
}

func assertOk(t TestingT, result CheckResult, info LinearizationInfo) bool {
	t.Helper()
	if result == Ok {
		return true
	}
	text, page := info.Explain()
	path, err := writePage(t.Name(), page)
	if err != nil {
		path = fmt.Sprintf("not written (%v)", err)
	}
	t.Errorf("the history is %s\n%s\ntimeline: %s", result, text, path)
	return false
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

func writePage(test, page string) (path string, err error) {
	folder := os.Getenv("LINSWEEP_PAGES")
	if folder != "" {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return "", err
		}
	}
	file, err := os.CreateTemp(folder, fmt.Sprintf("%.100s-*.html", unsafeInName.ReplaceAllString(test, "_")))
	if err != nil {
		return "", err
	}
	if _, err := file.WriteString(page); err != nil {
		file.Close()
		return "", err
	}
	return file.Name(), file.Close()
}
