package cli

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/capa-annotator/capa-annotator/pkg/internal/help/helptest"
)

func TestEachCommandsHelpHasExamplesExitCodesAndItsOwnFlagsFirst(t *testing.T) {
	helptest.Commands(t, func() *cobra.Command { return new(app).rootCommand() })
}
