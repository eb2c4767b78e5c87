<?xml version="1.0"?>
<opsa-mef>
  <define-fault-tree name="negation">
    <define-gate name="consensus">
      <or>
        <and><event name="a"/><event name="b"/></and>
        <and><not><event name="a"/></not><event name="c"/></and>
      </or>
    </define-gate>
    <define-gate name="disagreement">
      <xor><gate name="vote"/><nand><event name="a"/><event name="d"/></nand></xor>
    </define-gate>
    <define-gate name="quiet">
      <nor><gate name="vote"/><event name="maintenance"/></nor>
    </define-gate>
    <define-gate name="vote">
      <atleast min="2"><event name="a"/><event name="b"/><event name="c"/><event name="d"/></atleast>
    </define-gate>
    <define-house-event name="maintenance"><constant value="false"/></define-house-event>
    <define-basic-event name="a"><float value="0.1"/></define-basic-event>
    <define-basic-event name="b"><float value="0.2"/></define-basic-event>
    <define-basic-event name="c"><float value="0.3"/></define-basic-event>
    <define-basic-event name="d"><float value="0.4"/></define-basic-event>
  </define-fault-tree>
</opsa-mef>
