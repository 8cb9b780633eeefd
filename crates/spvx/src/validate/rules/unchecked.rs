//! The opcodes of which only the shape, the ids and the capabilities are checked, as in the reference.

use super::prelude::*;

const KERNEL: Marks = Marks::FORWARD.or(Marks::FUNCTION);

pub const TABLE: Table = table! { Op:
    EnqueueKernel | GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize | GetKernelWorkGroupSize
        | GetKernelPreferredWorkGroupSizeMultiple => UNCHECKED.taking(KERNEL),
    GetKernelLocalSizeForSubgroupCount | GetKernelMaxNumSubgroups => UNCHECKED.taking(Marks::FUNCTION),
    EnqueueNodePayloadsAMDX | NodePayloadArrayLengthAMDX | IsNodePayloadValidAMDX | FinishWritingNodePayloadAMDX => UNCHECKED.with_pointers(),
    AsmINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL => UNCHECKED.taking(Marks::TYPE.or(Marks::FUNCTION_TYPE).or(Marks::UNTYPED)),
    TypeNodePayloadArrayAMDX | TypeVmeImageINTEL | TypeAvcImePayloadINTEL | TypeAvcRefPayloadINTEL
        | TypeAvcSicPayloadINTEL | TypeAvcMcePayloadINTEL | TypeAvcMceResultINTEL | TypeAvcImeResultINTEL
        | TypeAvcImeResultSingleReferenceStreamoutINTEL | TypeAvcImeResultDualReferenceStreamoutINTEL
        | TypeAvcImeSingleReferenceStreaminINTEL | TypeAvcImeDualReferenceStreaminINTEL | TypeAvcRefResultINTEL
        | TypeAvcSicResultINTEL | TypeBufferSurfaceINTEL | TypeStructContinuedINTEL | TypeTaskSequenceALTERA => UNCHECKED.taking(Marks::TYPE),
    GenericPtrMemSemantics | EnqueueMarker | RetainEvent | ReleaseEvent | CreateUserEvent | IsValidEvent
        | SetUserEventStatus | CaptureEventProfilingInfo | GetDefaultQueue | BuildNDRange | SubgroupBallotKHR
        | SubgroupFirstInvocationKHR | UntypedPrefetchKHR | SubgroupAllKHR | SubgroupAnyKHR
        | SubgroupAllEqualKHR | SubgroupReadInvocationKHR | UntypedGroupAsyncCopyKHR | GroupIAddNonUniformAMD
        | GroupFAddNonUniformAMD | GroupFMinNonUniformAMD | GroupUMinNonUniformAMD | GroupSMinNonUniformAMD
        | GroupFMaxNonUniformAMD | GroupUMaxNonUniformAMD | GroupSMaxNonUniformAMD | FragmentMaskFetchAMD
        | FragmentFetchAMD | AllocateNodePayloadsAMDX | ConstantStringAMDX | SpecConstantStringAMDX | FreezeKHR
        | GroupNonUniformPartitionEXT | WritePackedPrimitiveIndices4x8NV | FetchMicroTriangleVertexPositionNV
        | FetchMicroTriangleVertexBarycentricNV | IgnoreIntersectionNV | TerminateRayNV | TraceNV
        | ExecuteCallableNV | ConvertUToImageNV | ConvertUToSamplerNV | ConvertImageToUNV | ConvertSamplerToUNV
        | ConvertUToSampledImageNV | ConvertSampledImageToUNV | SubgroupShuffleINTEL | SubgroupShuffleDownINTEL
        | SubgroupShuffleUpINTEL | SubgroupShuffleXorINTEL | SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL
        | SubgroupImageBlockReadINTEL | SubgroupImageBlockWriteINTEL | SubgroupImageMediaBlockReadINTEL
        | SubgroupImageMediaBlockWriteINTEL | UCountLeadingZerosINTEL | UCountTrailingZerosINTEL | AbsISubINTEL
        | AbsUSubINTEL | IAddSatINTEL | UAddSatINTEL | IAverageINTEL | UAverageINTEL | IAverageRoundedINTEL
        | UAverageRoundedINTEL | ISubSatINTEL | USubSatINTEL | IMul32x16INTEL | UMul32x16INTEL
        | FunctionPointerCallINTEL | AsmTargetINTEL | AsmCallINTEL | VmeImageINTEL
        | SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
        | SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL | SubgroupAvcMceGetDefaultInterShapePenaltyINTEL
        | SubgroupAvcMceSetInterShapePenaltyINTEL | SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
        | SubgroupAvcMceSetInterDirectionPenaltyINTEL | SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
        | SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
        | SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
        | SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL | SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
        | SubgroupAvcMceSetMotionVectorCostFunctionINTEL | SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
        | SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
        | SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL | SubgroupAvcMceSetAcOnlyHaarINTEL
        | SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
        | SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
        | SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL | SubgroupAvcMceConvertToImePayloadINTEL
        | SubgroupAvcMceConvertToImeResultINTEL | SubgroupAvcMceConvertToRefPayloadINTEL
        | SubgroupAvcMceConvertToRefResultINTEL | SubgroupAvcMceConvertToSicPayloadINTEL
        | SubgroupAvcMceConvertToSicResultINTEL | SubgroupAvcMceGetMotionVectorsINTEL
        | SubgroupAvcMceGetInterDistortionsINTEL | SubgroupAvcMceGetBestInterDistortionsINTEL
        | SubgroupAvcMceGetInterMajorShapeINTEL | SubgroupAvcMceGetInterMinorShapeINTEL
        | SubgroupAvcMceGetInterDirectionsINTEL | SubgroupAvcMceGetInterMotionVectorCountINTEL
        | SubgroupAvcMceGetInterReferenceIdsINTEL
        | SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL | SubgroupAvcImeInitializeINTEL
        | SubgroupAvcImeSetSingleReferenceINTEL | SubgroupAvcImeSetDualReferenceINTEL
        | SubgroupAvcImeRefWindowSizeINTEL | SubgroupAvcImeAdjustRefOffsetINTEL
        | SubgroupAvcImeConvertToMcePayloadINTEL | SubgroupAvcImeSetMaxMotionVectorCountINTEL
        | SubgroupAvcImeSetUnidirectionalMixDisableINTEL | SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
        | SubgroupAvcImeSetWeightedSadINTEL | SubgroupAvcImeEvaluateWithSingleReferenceINTEL
        | SubgroupAvcImeEvaluateWithDualReferenceINTEL | SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
        | SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
        | SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
        | SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
        | SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
        | SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL | SubgroupAvcImeConvertToMceResultINTEL
        | SubgroupAvcImeGetSingleReferenceStreaminINTEL | SubgroupAvcImeGetDualReferenceStreaminINTEL
        | SubgroupAvcImeStripSingleReferenceStreamoutINTEL | SubgroupAvcImeStripDualReferenceStreamoutINTEL
        | SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
        | SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
        | SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
        | SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
        | SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
        | SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
        | SubgroupAvcImeGetBorderReachedINTEL | SubgroupAvcImeGetTruncatedSearchIndicationINTEL
        | SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
        | SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
        | SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL | SubgroupAvcFmeInitializeINTEL
        | SubgroupAvcBmeInitializeINTEL | SubgroupAvcRefConvertToMcePayloadINTEL
        | SubgroupAvcRefSetBidirectionalMixDisableINTEL | SubgroupAvcRefSetBilinearFilterEnableINTEL
        | SubgroupAvcRefEvaluateWithSingleReferenceINTEL | SubgroupAvcRefEvaluateWithDualReferenceINTEL
        | SubgroupAvcRefEvaluateWithMultiReferenceINTEL
        | SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL | SubgroupAvcRefConvertToMceResultINTEL
        | SubgroupAvcSicInitializeINTEL | SubgroupAvcSicConfigureSkcINTEL | SubgroupAvcSicConfigureIpeLumaINTEL
        | SubgroupAvcSicConfigureIpeLumaChromaINTEL | SubgroupAvcSicGetMotionVectorMaskINTEL
        | SubgroupAvcSicConvertToMcePayloadINTEL | SubgroupAvcSicSetIntraLumaShapePenaltyINTEL
        | SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL | SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
        | SubgroupAvcSicSetBilinearFilterEnableINTEL | SubgroupAvcSicSetSkcForwardTransformEnableINTEL
        | SubgroupAvcSicSetBlockBasedRawSkipSadINTEL | SubgroupAvcSicEvaluateIpeINTEL
        | SubgroupAvcSicEvaluateWithSingleReferenceINTEL | SubgroupAvcSicEvaluateWithDualReferenceINTEL
        | SubgroupAvcSicEvaluateWithMultiReferenceINTEL
        | SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL | SubgroupAvcSicConvertToMceResultINTEL
        | SubgroupAvcSicGetIpeLumaShapeINTEL | SubgroupAvcSicGetBestIpeLumaDistortionINTEL
        | SubgroupAvcSicGetBestIpeChromaDistortionINTEL | SubgroupAvcSicGetPackedIpeLumaModesINTEL
        | SubgroupAvcSicGetIpeChromaModeINTEL | SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
        | SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL | SubgroupAvcSicGetInterRawSadsINTEL
        | VariableLengthArrayINTEL | SaveMemoryINTEL | RestoreMemoryINTEL | ArbitraryFloatSinCosPiALTERA
        | ArbitraryFloatCastALTERA | ArbitraryFloatCastFromIntALTERA | ArbitraryFloatCastToIntALTERA
        | ArbitraryFloatAddALTERA | ArbitraryFloatSubALTERA | ArbitraryFloatMulALTERA | ArbitraryFloatDivALTERA
        | ArbitraryFloatGTALTERA | ArbitraryFloatGEALTERA | ArbitraryFloatLTALTERA | ArbitraryFloatLEALTERA
        | ArbitraryFloatEQALTERA | ArbitraryFloatRecipALTERA | ArbitraryFloatRSqrtALTERA
        | ArbitraryFloatCbrtALTERA | ArbitraryFloatHypotALTERA | ArbitraryFloatSqrtALTERA
        | ArbitraryFloatLogINTEL | ArbitraryFloatLog2INTEL | ArbitraryFloatLog10INTEL | ArbitraryFloatLog1pINTEL
        | ArbitraryFloatExpINTEL | ArbitraryFloatExp2INTEL | ArbitraryFloatExp10INTEL | ArbitraryFloatExpm1INTEL
        | ArbitraryFloatSinINTEL | ArbitraryFloatCosINTEL | ArbitraryFloatSinCosINTEL | ArbitraryFloatSinPiINTEL
        | ArbitraryFloatCosPiINTEL | ArbitraryFloatASinINTEL | ArbitraryFloatASinPiINTEL
        | ArbitraryFloatACosINTEL | ArbitraryFloatACosPiINTEL | ArbitraryFloatATanINTEL
        | ArbitraryFloatATanPiINTEL | ArbitraryFloatATan2INTEL | ArbitraryFloatPowINTEL
        | ArbitraryFloatPowRINTEL | ArbitraryFloatPowNINTEL | LoopControlINTEL | AliasDomainDeclINTEL
        | FixedSqrtALTERA | FixedRecipALTERA | FixedRsqrtALTERA | FixedSinALTERA | FixedCosALTERA
        | FixedSinCosALTERA | FixedSinPiALTERA | FixedCosPiALTERA | FixedSinCosPiALTERA | FixedLogALTERA
        | FixedExpALTERA | PtrCastToCrossWorkgroupALTERA | CrossWorkgroupCastToPtrALTERA
        | ReadPipeBlockingALTERA | WritePipeBlockingALTERA | FPGARegALTERA | ConstantCompositeContinuedINTEL
        | SpecConstantCompositeContinuedINTEL | CompositeConstructContinuedINTEL | ConvertFToBF16INTEL
        | ConvertBF16ToFINTEL | ArithmeticFenceEXT | TaskSequenceCreateALTERA | TaskSequenceAsyncALTERA
        | TaskSequenceGetALTERA | TaskSequenceReleaseALTERA | SubgroupBlockPrefetchINTEL
        | Subgroup2DBlockLoadINTEL | Subgroup2DBlockLoadTransformINTEL | Subgroup2DBlockLoadTransposeINTEL
        | Subgroup2DBlockPrefetchINTEL | Subgroup2DBlockStoreINTEL | SubgroupMatrixMultiplyAccumulateINTEL
        | BitwiseFunctionINTEL | UntypedVariableLengthArrayINTEL | SpecConstantTargetINTEL
        | SpecConstantArchitectureINTEL | SpecConstantCapabilitiesINTEL | ConditionalCopyObjectINTEL
        | GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR | GroupBitwiseXorKHR
        | GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR | RoundFToTF32INTEL | MaskedGatherINTEL
        | MaskedScatterINTEL | ConvertHandleToImageINTEL | ConvertHandleToSamplerINTEL
        | ConvertHandleToSampledImageINTEL => UNCHECKED,
};
