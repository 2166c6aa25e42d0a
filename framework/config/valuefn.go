package config

import "ivfx/sdk"

func (v *ValueFn) fields(dir string) []field {
	return []field{
		blockRef("labels", &v.Labels).
			doc("The labels to train on, such as labels.early."),
		filePath("weights", &v.Weights, dir).
			doc("Weights that were trained before, instead of labels."),
		integer("layer", &v.Layer, 1, maxLayer).
			doc("Reads the residual stream after this many blocks. By default, half the model's depth plus one."),
		integer("stride", &v.Stride, 1, maxTokens).
			doc("Reads the state of one token in this many. By default, the stride of the labels or the weights."),
		bind("allow_other_model", sdk.TypeBool, &v.AllowOtherModel, nil).
			doc("Scores the states of another model than the one that it was trained on."),
	}
}

func (d *decoder) valueFn(pluginType string) *ValueFn {
	v := new(ValueFn)
	v.PluginBlock = d.pluginBlock(sdk.KindValueFn, pluginType, v.fields(d.dir))
	if d.isSet("labels") && d.isSet("weights") {
		d.fail("weights", "set labels to train, or weights to load what was trained, but not both")
	}
	return v
}
