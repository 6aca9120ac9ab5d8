# One offscreen program for every NAME_test.cpp under tests/widgets.
crosscap_tests(widgets PRECOMPILED widgets LINK test_base crosscap_widgets crosscap_translations)
set_target_properties(test_widgets PROPERTIES AUTOGEN_ORIGIN_DEPENDS OFF)
# Else moc would miss a test file that is new to an existing build.
get_target_property(widget_tests test_widgets SOURCES)
list(FILTER widget_tests INCLUDE REGEX "_test\\.cpp$")
set_target_properties(test_widgets PROPERTIES AUTOGEN_TARGET_DEPENDS "${widget_tests}")
