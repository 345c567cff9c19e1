package analyze

// WithoutTuning returns a meter like m that goes by the rules alone.
func (m *WaterMeter) WithoutTuning() *WaterMeter {
	general := *m
	general.general = true
	return &general
}
