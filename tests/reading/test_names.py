"""Vendors' headers, each over one invented row: id 7 at 10.5 E, 60.25 N, at 14:30 UTC on 21 March 2021."""

import pandas as pd
import pytest

GPS, ARGOS = {"sensor": "gps"}, {"sensor": "argos"}
ELLIPSE = {**ARGOS, "semi_major": 900, "semi_minor": 40, "orientation": 75}
RADIUS_10 = {"sd_east": 10 / 2**0.5, "sd_north": 10 / 2**0.5}
VENDORS = {
    "SMRU diag": (
        "REF\tPTT\tD_DATE\tLQ\tLAT\tLON\tALT_LAT\tALT_LON\tSEMI_MAJOR_AXIS\tSEMI_MINOR_AXIS\tELLIPSE_ORIENTATION\tHDOP",
        "7\t99\t03/21/21 14:30:00\t-2\t60.25\t10.5\t55\t30\t900\t40\t75\t412",
        {**ELLIPSE, "class": "B"},
    ),
    "SMRU gps": (
        "ref,d_date,lat,lon,nsats_detected,nsats_transmitted",
        "7,2021-03-21 14:30:00,60.25,10.5,9,6",
        {"sensor": "fastloc", "satellites": 6},
    ),
    "Movebank Argos, through R": (
        "timestamp,location.long,location.lat,argos.lat1,argos.lon1,argos.lc,argos.semi.major,argos.semi.minor,"
        "argos.orientation,argos.gdop,sensor.type,individual.local.identifier",
        "2021-03-21 14:30:00.000,10.5,60.25,1,2,A,900,40,75,300,argos-doppler-shift,7",
        {**ELLIPSE, "class": "A"},
    ),
    "move2": (
        "sensor_type_id,individual_local_identifier,timestamp,eobs_horizontal_accuracy_estimate,"
        "location_long,location_lat",
        "653,7,2021-03-21T14:30:00Z,10,10.5,60.25",
        {**GPS, **RADIUS_10},
    ),
    "CLS, radius alone": (
        "Platform ID No.;Latitude;Longitude;Loc. quality;Loc. date;Msg Date;Error radius",
        "7;60.25;10.5;2;2021/03/21 14:30:00;2021/03/21 14:33:00;400",
        {**ARGOS, "class": "2", "semi_major": 400, "semi_minor": 400, "orientation": 0},
    ),
    "CLS, in French": (
        "N° ID;Latitude;Longitude;Date de loc.;Demi-grand axe;Demi-petit axe;Angle d'ellipse",
        "7;60.25;10.5;2021/03/21 14:30:00;900;40;75",
        ELLIPSE,
    ),
    "shortened names": (
        "id,date,lat,lon,ErrSemiMaj,ErrSemiMin,ErrEllipOr",
        "7,2021-03-21 14:30,60.25,10.5,900,40,75",
        ELLIPSE,
    ),
    "Kinéis": (
        "deviceRef,msgDatetime,dopplerDatetime,dopplerLocLon,dopplerLocLat,dopplerLocErrorRadius,dopplerLocClass",
        "7,2021-03-21T14:33:00,2021-03-21T14:30:00,10.5,60.25,400,2",
        {**ARGOS, "class": "2", "semi_major": 400, "semi_minor": 400, "orientation": 0},
    ),
    "CLS positions, a GPS row": (
        "Device ID,Location type,Doppler Error radius (m),Location date (UTC),Longitude,Latitude",
        "7,GPS,2000,2021-03-21 14:30:00,10.5,60.25",
        GPS,
    ),
    "ctmm, Argos": (
        "identity,timestamp,longitude,latitude,COV.angle,HDOP,COV.major,COV.minor,VAR.xy",
        "7,2021-03-21 14:30:00,10.5,60.25,75,190,405000,800,18000",
        ELLIPSE,
    ),
    "ctmm, calibrated GPS": (
        "identity,timestamp,longitude,latitude,HDOP,VAR.xy",
        "7,2021-03-21 14:30:00,10.5,60.25,1.5,50",
        {**GPS, "hdop": 1.5, **RADIUS_10},
    ),
    "Sigfox": (
        "tag-local-identifier,timestamp,location-long,location-lat,sigfox:computed-location-radius",
        "7,2021-03-21 14:30:00,10.5,60.25,10",
        {"sensor": "sigfox", **RADIUS_10},
    ),
    "a 95% radius": (
        "id,timestamp,location-long,location-lat,location-error-numerical,location-error-percentile",
        "7,2021-03-21 14:30:00,10.5,60.25,24.477,95",
        {"sd_east": 10, "sd_north": 10},
    ),
    "Fastloc": (
        "Name,Day,Time,Satellites,Latitude,Longitude,Bad Sats,Residual",
        "7,21-Mar-2021,14:30:00,9,60.25,10.5,3,12",
        {"sensor": "fastloc", "satellites": 6},
    ),
    "seaturtle.org": (
        "uid\ttag_id\tutc\tlc\tlat1\tlon1\tlat2\tlon2",
        "5\t7\t3/21/2021 14:30\t0\t60.25\t10.5\t1\t2",
        {**ARGOS, "class": "0"},
    ),
    "Wildlife Computers GPE3": (
        "DeployID,Ptt,Date,Most Likely Latitude,Most Likely Longitude,Observation Latitude",
        "7,99,21-Mar-2021 14:30:00,60.25,10.5,1",
        {"sensor": "light"},
    ),
    "Lotek PinPoint": (
        "Index,Tag ID,GMT Time,Latitude,Longitude,Satellites,DOP",
        "1,7,3/21/2021 2:30:00 PM,60.25,10.5,6,1.5",
        {**GPS, "hdop": 1.5, "satellites": 6},
    ),
    "Vectronic GPS Plus": (
        "No;CollarID;LMT_Date;LMT_Time;UTC_Date;UTC_Time;ECEF_X [m];Latitude [°];Longitude [°];"
        "DOP;FixType;Easting;Northing",
        "1;7;21.03.2021;15:30:00;21.03.2021;14:30:00;3;60,25;10,5;1,5;val. GPS-3D;583000;6680000",
        {**GPS, "hdop": 1.5},
    ),
    "Vectronic web": (
        "Collar ID,Acq. Time [UTC],SCTS [UTC],Latitude[deg],Longitude[deg],DOP",
        "7,2021-03-21 14:30:00,2021-03-21 18:00:00,60.25,10.5,1.5",
        {**GPS, "hdop": 1.5},
    ),
    "ATS": (
        "CollarSerialNumber,Year,Julianday,Hour,Minute,Latitude,Longitude,HDOP,NumSats,FixTime,2D/3D,GmtOffset",
        "7,21,80,15,30,60.25,10.5,1.5,6,130,3,1",
        {**GPS, "hdop": 1.5, "satellites": 6},
    ),
    "Followit": (
        "Collar\tDate\tTime\tTTF\tLat\tLong\tSAT´s\t2D/3D\tH-DOP\tX\tY",
        "7\t2021 03 21\t14 30 00\t45\t60.25\t10.5\t6\t3\t1.5\t12\t3",
        {**GPS, "hdop": 1.5, "satellites": 6},
    ),
    "Ecotone": (
        "GpsNumber;GPSTime;SMSTime;Latitude;Longtitude",
        "7;2021-03-21 14:30:00;2021-03-22 01:00:00;60.25;10.5",
        {},
    ),
    "Ecotone, by fields": (
        "Logger ID;Year;Month;Day;Hour;Minute;Second;Latitude;Longitude",
        "7;2021;3;21;14;30;0;60.25;10.5",
        {},
    ),
    "Druid": (
        "UUID,Transmitting time,Collecting time,Longitude,Latitude,Satellite used,HorAccuracy,HDOP",
        "7,2021-03-22T00:00:00Z,2021-03-21T14:30:00Z,10.5,60.25,6,10,1.5",
        {**GPS, "hdop": 1.5, "satellites": 6, **RADIUS_10},
    ),
    "TechnoSmart": (
        "TagID,Date,Time,X,Y,Z,location-lat,location-lon,satellite-count,hdop",
        "7,21/03/2021,14:30:00.000,0.1,0.2,0.9,60.25,10.5,6,1.5",
        {**GPS, "hdop": 1.5, "satellites": 6},
    ),
    "Qstarz": ("ID,UTC DATE,UTC TIME,LATITUDE,N/S,LONGITUDE,E/W", "7,2021/03/21,14:30:00,60.25,N,10.5,E", {}),
    "ctmm": (
        "identity,timestamp,longitude,latitude,t,x,y,class,HDOP",
        "7,2021-03-21 14:30:00,10.5,60.25,1616337000,5000,-300,3D,1.5",
        {**GPS, "hdop": 1.5},
    ),
    "aniMotum, light": (
        "id,date,lc,lon,lat,x.sd,y.sd",
        "7,2021-03-21 14:30:00,GL,10.5,60.25,1,2",
        {"sensor": "light", "sd_east": 55_380, "sd_north": 222_830},
    ),
    "degrees of error": (
        "id,date,lon,lat,lonerr,laterr",
        "7,2021-03-21 14:30:00,10.5,60.25,1,2",
        {"sd_east": 55_380, "sd_north": 222_830},
    ),
    "kilometres of error": (
        "Animal ID,Date & Time (UTC),Lon (dd),Lat (dd),Semi-major (km),Semi-minor (km),Orientation",
        "7,21 March 2021 14:30,10.5,60.25,0.9,0.04,75",
        ELLIPSE,
    ),
}


@pytest.mark.parametrize(("header", "row", "errors"), VENDORS.values(), ids=VENDORS)
@pytest.mark.parametrize("case", [str, str.upper])
def test_vendor(fixes_of, header, row, errors, case):
    fix = fixes_of(f"{case(header)}\n{row}\n").drop(columns=["file", "line"]).iloc[0].to_dict()
    assert [fix.pop(name) for name in ("id", "time", "lon", "lat")] == [
        "7",
        pd.Timestamp("2021-03-21 14:30Z"),
        10.5,
        60.25,
    ]
    assert fix == {name: pytest.approx(v, rel=0.005) if "sd_" in name else v for name, v in errors.items()}


def test_options_name_any_column(fixes_of):
    text = "who,on,at,east,north,grade,dilution\nx,2021-03-21,14:30,10.5,60.25,G,2\n"
    fixes = fixes_of(
        text, id="who", date="on", time="at", lon="east", lat="NORTH", argos_class="grade", hdop="dilution"
    )
    assert fixes.iloc[0, :7].tolist() == ["x", pd.Timestamp("2021-03-21 14:30Z"), 10.5, 60.25, "gps", "G", 2]
