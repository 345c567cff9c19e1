package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/puzzlemill/puzzlemill/datasets"
	"github.com/puzzlemill/puzzlemill/internal/campaign"
	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

func (a *app) shipCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "ship PACK LEDGER",
		Short: "Record a pack's levels as shipped, so that they are never used again",
		Long: `Ship adds the id of each level of a pack, but not of its alternates, to a ledger: a text file
with one id a line, which it creates if need be. Shipping a pack twice changes nothing. Give
the ledger to run or campaign with --exclude. It refuses a pack in which a level's id or arrays
disagree with its board, or whose move limit or star limit is below its shortest length.`,
		Example: "  puzzlemill ship pack.json shipped.txt",
		Args:    wants(2, 2, "a pack and a ledger"),
		RunE: func(command *cobra.Command, args []string) error {
			pack, err := a.readPack(args[0])
			if err != nil {
				return err
			}
			if args[1] == "" || args[1] == "-" {
				return inputerr.Inputf("the ledger must be a file, such as shipped.txt, not %q", args[1])
			}
			if err := a.checkRelease(command.Context(), pack, args[0]); err != nil {
				return err
			}
			shipment, err := pack.Ship(command.Context(), args[1])
			if err != nil {
				return err
			}
			return a.print(shipment, "Levels added to %s: %d. There already: %d. Shipped in all: %d.",
				args[1], shipment.Added, shipment.Already, shipment.Total)
		},
	}
}

// readPack reads a full or a slim pack, and refuses one in which a level's board and id disagree.
func (a *app) readPack(path string) (*datasets.Pack, error) {
	return readFile(a, path, func(file io.Reader, name string) (*datasets.Pack, error) {
		pack, err := datasets.ReadPack(file, name)
		if err != nil {
			return nil, err
		}
		if err := campaign.CheckPack(pack, a.resources()); err != nil {
			return nil, inputerr.At(name, 0, err)
		}
		return pack, nil
	})
}

// checkRelease refuses a pack that is on its way to a game, if the game would load another level than was solved or
// would set a limit that cannot be met.
func (a *app) checkRelease(ctx context.Context, pack *datasets.Pack, path string) error {
	if err := campaign.CheckRelease(ctx, pack, a.resources()); err != nil {
		return inputerr.At(path, 0, err)
	}
	return nil
}
