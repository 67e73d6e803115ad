package fault_test

import (
	"errors"
	"fmt"

	"gzsl/core/fault"
)

// A reader knows the place and the cure, its caller the file, and a program asks for the kind.
func Example() {
	err := fault.InFile("labels.csv", fault.New("class "+fault.Quote("otter")+" has no attributes").AtLine(41).Fix("Add a row for it."))
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		fmt.Println(refusal.Kind)
	}
	fmt.Println(err)
	// Output:
	// malformed
	// labels.csv line 41: class "otter" has no attributes. Add a row for it.
}
