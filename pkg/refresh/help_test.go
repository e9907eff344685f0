package refresh

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help/helptest"
)

func TestEachCommandsHelpHasExamplesExitCodesAndItsOwnFlagsFirst(t *testing.T) {
	helptest.Commands(t, rootCommand)
}
