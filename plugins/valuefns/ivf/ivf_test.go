package ivf

import (
	"testing"

	"ivfx/sdk"
)

func TestPluginTrainsOnOutcomesAndRollouts(t *testing.T) {
	schema, err := Plugin().Schema()
	if err != nil || schema.Kind != sdk.KindValueFn || !schema.Trains {
		t.Fatalf("schema %+v, error %v; want a value function that trains", schema, err)
	}
	if needs := Plugin().Impl.(sdk.ValueFn).Needs(); !needs.States || !needs.Rollouts {
		t.Errorf("it needs %+v", needs)
	}
}
