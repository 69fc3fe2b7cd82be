package engine

import "errors"

// ErrUnfitImage means that a server runs, but that its image must not serve the data. State.Complaint says why.
var ErrUnfitImage = errors.New("the image is refused")
