// Stands in for libcuda, on a machine with a T4, an A100 and an H100.

extern "C" int cuInit(unsigned /*flags*/) {
    return 0;
}

extern "C" int cuDeviceGet(int* device, int index) {
    *device = index;
    return index < 3 ? 0 : 1;
}

extern "C" int cuDeviceGetAttribute(int* value, int attribute, int device) {
    constexpr int majorCapability = 75;
    *value = 7 + device;
    return attribute == majorCapability ? 0 : 1;
}
