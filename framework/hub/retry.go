package hub

import (
	"context"
	"errors"
	"fmt"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTries = 6
	maxPause = 300 // seconds; the hub's rate limits last five minutes
)

// An outage is a failure that may pass.
type outage struct {
	cause error
	pause int // in seconds, if the server asked for one
}

func (o *outage) Error() string { return o.cause.Error() }

// retry calls try until it gives anything but an outage, or has been called tries times.
func (a *api) retry(ctx context.Context, tries int, try func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = a.firstPause, 2
	var last *outage
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		switch err = try(); {
		case !errors.As(err, &last):
			last = nil
			return none, backoff.Permanent(err)
		case last.pause > 0:
			return none, backoff.RetryAfter(min(last.pause, maxPause))
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(uint(tries)), backoff.WithMaxElapsedTime(0))
	if last != nil && ctx.Err() == nil {
		return fmt.Errorf("cannot download from %s: %w; check the network and HF_ENDPOINT, and run again to go on from here", a.endpoint.Host, last)
	}
	return err
}
