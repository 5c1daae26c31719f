// The tables of PJRT's functions, in their order. YES gives upstream's name, the struct of
// arguments and the function here, all without their prefixes. NO is one that reports it is not
// supported.
#ifndef TINYHLO_PJRT_FUNCTIONS_H
#define TINYHLO_PJRT_FUNCTIONS_H

// clang-format off
#define PJRT_FUNCTIONS(YES, NO) \
  YES(Error_Destroy, handle, destroy_error) \
  YES(Error_Message, get_list, error_message) \
  YES(Error_GetCode, get_int, error_code) \
  YES(Plugin_Initialize, nothing, initialize) \
  YES(Plugin_Attributes, attributes, plugin_attributes) \
  YES(Event_Destroy, handle, destroy_event) \
  YES(Event_IsReady, get_bool, event_is_ready) \
  YES(Event_Error, handle, await_event) \
  YES(Event_Await, handle, await_event) \
  YES(Event_OnReady, on_ready, when_ready) \
  YES(Client_Create, create_client, create_the_client) \
  YES(Client_Destroy, handle, do_nothing) \
  YES(Client_PlatformName, get_list, platform_name) \
  YES(Client_ProcessIndex, get_int, own_process) \
  YES(Client_PlatformVersion, get_list, platform_version) \
  YES(Client_Devices, get_list, list_devices) \
  YES(Client_AddressableDevices, get_list, list_own_devices) \
  YES(Client_LookupDevice, look_up, find_device) \
  YES(Client_LookupAddressableDevice, look_up, find_own_device) \
  YES(Client_AddressableMemories, get_list, list_all_memories) \
  YES(Client_Compile, compile, compile_program) \
  YES(Client_DefaultDeviceAssignment, assign_devices, assign_in_order) \
  YES(Client_BufferFromHostBuffer, from_host, buffer_from_host) \
  YES(DeviceDescription_Id, get_int, device_id) \
  YES(DeviceDescription_ProcessIndex, get_int, device_process) \
  YES(DeviceDescription_Attributes, get_counted, count_none) \
  YES(DeviceDescription_Kind, get_list, device_kind) \
  YES(DeviceDescription_DebugString, get_list, device_name) \
  YES(DeviceDescription_ToString, get_list, describe_device) \
  YES(Device_GetDescription, get_pointer, get_self) \
  YES(Device_IsAddressable, get_bool, device_is_own) \
  YES(Device_LocalHardwareId, get_int, device_place) \
  YES(Device_AddressableMemories, get_list, list_memories) \
  YES(Device_DefaultMemory, get_pointer, default_memory) \
  NO(Device_MemoryStats) \
  YES(Memory_Id, get_int, memory_id) \
  YES(Memory_Kind, get_list, memory_kind) \
  YES(Memory_DebugString, get_list, memory_kind) \
  YES(Memory_ToString, get_list, memory_kind) \
  YES(Memory_AddressableByDevices, get_list, memory_devices) \
  YES(Executable_Destroy, handle, release_executable) \
  YES(Executable_Name, get_list, executable_name) \
  YES(Executable_NumReplicas, get_size, replica_count) \
  YES(Executable_NumPartitions, get_size, partition_count) \
  YES(Executable_NumOutputs, get_size, result_count) \
  NO(Executable_SizeOfGeneratedCodeInBytes) \
  NO(Executable_GetCostAnalysis) \
  YES(Executable_OutputMemoryKinds, get_lists, result_memories) \
  YES(Executable_OptimizedProgram, get_program, executable_source) \
  YES(Executable_Serialize, get_owned, serialize) \
  YES(LoadedExecutable_Destroy, handle, release_executable) \
  YES(LoadedExecutable_GetExecutable, get_pointer, share_executable) \
  YES(LoadedExecutable_AddressableDevices, get_list, executable_devices) \
  YES(LoadedExecutable_Delete, handle, delete_executable) \
  YES(LoadedExecutable_IsDeleted, get_bool, executable_is_deleted) \
  YES(LoadedExecutable_Execute, execute, run_executable) \
  YES(Executable_DeserializeAndLoad, deserialize, compile_again) \
  NO(LoadedExecutable_Fingerprint) \
  YES(Buffer_Destroy, handle, destroy_buffer) \
  YES(Buffer_ElementType, get_int, buffer_element) \
  YES(Buffer_Dimensions, get_list, buffer_shape) \
  YES(Buffer_UnpaddedDimensions, get_list, buffer_shape) \
  YES(Buffer_DynamicDimensionIndices, get_list, list_none) \
  NO(Buffer_GetMemoryLayout) \
  YES(Buffer_OnDeviceSizeInBytes, get_size, buffer_size) \
  YES(Buffer_Device, get_pointer, buffer_device) \
  YES(Buffer_Memory, get_pointer, buffer_memory) \
  YES(Buffer_Delete, handle, delete_buffer) \
  YES(Buffer_IsDeleted, get_bool, buffer_is_deleted) \
  YES(Buffer_CopyToDevice, copy_buffer, copy_to_device) \
  YES(Buffer_ToHostBuffer, to_host, buffer_to_host) \
  YES(Buffer_IsOnCpu, get_bool, buffer_is_on_cpu) \
  YES(Buffer_ReadyEvent, get_pointer, buffer_event) \
  YES(Buffer_UnsafePointer, get_pointer, buffer_data) \
  YES(Buffer_IncreaseExternalReferenceCount, handle, lend_buffer) \
  YES(Buffer_DecreaseExternalReferenceCount, handle, return_buffer) \
  YES(Buffer_OpaqueDeviceMemoryDataPointer, get_pointer, buffer_data) \
  NO(CopyToDeviceStream_Destroy) \
  NO(CopyToDeviceStream_AddChunk) \
  NO(CopyToDeviceStream_TotalBytes) \
  NO(CopyToDeviceStream_GranuleSize) \
  NO(CopyToDeviceStream_CurrentBytes) \
  NO(TopologyDescription_Create) \
  NO(TopologyDescription_Destroy) \
  YES(TopologyDescription_PlatformName, get_list, platform_name) \
  YES(TopologyDescription_PlatformVersion, get_list, platform_version) \
  YES(TopologyDescription_GetDeviceDescriptions, get_list, list_devices) \
  NO(TopologyDescription_Serialize) \
  YES(TopologyDescription_Attributes, get_list, list_none) \
  NO(Compile) \
  YES(Executable_OutputElementTypes, get_list, result_elements) \
  YES(Executable_OutputDimensions, get_lists, result_shapes) \
  YES(Buffer_CopyToMemory, copy_buffer, copy_to_memory) \
  YES(Client_CreateViewOfDeviceBuffer, create_view, buffer_from_view) \
  NO(Executable_Fingerprint) \
  YES(Client_TopologyDescription, get_pointer, get_self) \
  YES(Executable_GetCompiledMemoryStats, memory_stats, executable_stats) \
  YES(Memory_Kind_Id, get_int, memory_kind_id) \
  NO(ExecuteContext_Create) \
  NO(ExecuteContext_Destroy) \
  NO(Buffer_CopyRawToHost) \
  NO(AsyncHostToDeviceTransferManager_Destroy) \
  NO(AsyncHostToDeviceTransferManager_TransferData) \
  NO(Client_CreateBuffersForAsyncHostToDevice) \
  NO(AsyncHostToDeviceTransferManager_RetrieveBuffer) \
  NO(AsyncHostToDeviceTransferManager_Device) \
  NO(AsyncHostToDeviceTransferManager_BufferCount) \
  NO(AsyncHostToDeviceTransferManager_BufferSize) \
  NO(AsyncHostToDeviceTransferManager_SetBufferError) \
  NO(AsyncHostToDeviceTransferManager_AddMetadata) \
  NO(Client_DmaMap) \
  NO(Client_DmaUnmap) \
  YES(Client_CreateUninitializedBuffer, create_buffer, blank_buffer) \
  NO(Client_UpdateGlobalProcessInfo) \
  NO(TopologyDescription_Deserialize) \
  NO(Client_CreateAliasBuffer) \
  NO(Client_FulfillAliasBuffer) \
  YES(LoadedExecutable_GetDeviceAssignment, get_owned, device_assignment) \
  NO(Client_CreateErrorBuffer) \
  NO(AsyncHostToDeviceTransferManager_TransferLiteral) \
  NO(Buffer_CopyRawToHostFuture) \
  NO(Device_PoisonExecution) \
  NO(Device_CreateAsyncTrackingEvent) \
  NO(AsyncTrackingEvent_Destroy) \
  NO(Executable_GetCompileOptions) \
  NO(Buffer_DonateWithControlDependency) \
  NO(Event_Create) \
  NO(Event_Set) \
  YES(Device_GetAttributes, get_owned, own_none) \
  NO(Client_Load) \
  YES(LoadedExecutable_AddressableDeviceLogicalIds, get_list, logical_ids) \
  NO(Buffer_Bitcast) \
  YES(Error_ForEachPayload, handle, do_nothing) \
  YES(TopologyDescription_Fingerprint, get_size, get_one) \
  YES(Executable_ParameterMemoryKinds, get_lists, argument_memories) \
  NO(Device_ClearMemoryStats) \
  NO(TopologyDescription_MakeCanonicalShapeForMemorySpace) \
  YES(TopologyDescription_GetMemorySpaceKindIds, get_list, list_memory_ids)

#define PJRT_LAYOUT_FUNCTIONS(YES) \
  YES(Layouts_MemoryLayout_Destroy, handle, do_nothing) \
  YES(Layouts_MemoryLayout_Serialize, get_owned, print_layout) \
  YES(Layouts_PJRT_Client_GetDefaultLayout, default_layout, layout_of_shape) \
  YES(Layouts_PJRT_Buffer_MemoryLayout, get_pointer, buffer_layout) \
  YES(Layouts_PJRT_Topology_GetDefaultLayout, default_layout, layout_of_shape) \
  YES(Layouts_PJRT_Executable_GetOutputLayouts, get_counted, result_layouts) \
  YES(Layouts_PJRT_Executable_GetParameterLayouts, get_counted, argument_layouts)

#define PJRT_SHARDING_FUNCTIONS(YES) \
  YES(Shardings_PJRT_Executable_ParameterShardings, get_lists, argument_shardings) \
  YES(Shardings_PJRT_Executable_OutputShardings, get_lists, result_shardings)
// clang-format on

#endif
